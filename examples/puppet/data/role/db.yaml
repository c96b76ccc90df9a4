profile::db::login: example-only
profile::db::port: 5432
