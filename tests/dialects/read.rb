# What read.py does, with Psych. A symbol is "<not text>" too.
require 'date'
require 'json'
require 'yaml'

def plain(value)
  case value
  when Hash then value.to_h { |key, item| [plain(key), plain(item)] }
  when Array then value.map { |item| plain(item) }
  when Date, Time, Symbol then '<not text>'
  else value
  end
end

values = JSON.parse($stdin.read.force_encoding('UTF-8')).map do |text|
  plain(YAML.safe_load(text, permitted_classes: [Date, Time, Symbol], aliases: true))
rescue StandardError
  '<refused>'
end
puts JSON.generate(values, allow_nan: true)
