{#- Copy this file into your file roots. A formula's settings.sls is then:

      {% from 'macros.sls' import load_settings with context %}
      {% set settings = {} %}
      {% do load_settings('foo', settings) %}

    What `settings` already holds is the lowest layer. -#}
{%- macro load_settings(name, settings) -%}
  {%- set merged = salt['lamina.settings'](name, base=settings) -%}
  {%- do settings.clear() -%}
  {%- do settings.update(merged) -%}
{%- endmacro -%}
