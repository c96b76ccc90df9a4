{% set settings = salt['lamina.settings']('apache') %}

apache:
  pkg.installed:
    - name: {{ settings.package }}
  file.managed:
    - name: {{ settings.config_file }}
    - contents: |
        Listen {{ settings.port }}
        ServerLimit {{ settings.workers }}
