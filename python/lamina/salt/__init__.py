"""What Salt's loader finds through the entry point `salt.loader`: it looks in `modules` and `pillar`."""
