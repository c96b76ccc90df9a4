#include "read/encoding.hpp"

#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/stringbuffer.h>

#include "value/failure.hpp"
#include "value/utf8.hpp"

namespace lamina {
namespace {

constexpr const char* save_as_utf8 = "save the file as UTF-8";

// libyaml reads UTF-16 itself, but excerpts and spellings need the text too. iconv would load a module for
// it, which a static program cannot.
void convert_utf16(Source& source) {
  // The input stream reads one unit ahead, and looks for a byte order mark only in four bytes or more.
  const std::string bytes = std::move(source.text) + "\n\n";
  rapidjson::MemoryStream stream(bytes.data(), bytes.size());
  rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> input(stream);
  rapidjson::StringBuffer output;
  bool is_valid = input.GetType() != rapidjson::kUTF32LE;  // whose mark starts as UTF-16's does
  while (is_valid && stream.Tell() < bytes.size()) {
    is_valid =
        rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>::Transcode(input, output);
  }
  source.text.assign(output.GetString(), output.GetSize());
  if (!is_valid || bytes.size() % 2 != 0) {
    fail("the file starts as UTF-16, but this is not UTF-16", {origin_at(source, source.text.size())},
         save_as_utf8);
  }
}

}  // namespace

std::shared_ptr<Source> make_source(std::string name, std::string bytes, std::string path) {
  auto source = std::make_shared<Source>();
  source->name = std::move(name);
  source->path = std::move(path);
  source->text = std::move(bytes);
  if (source->text.starts_with("\xEF\xBB\xBF")) {
    source->had_byte_order_mark = true;
    source->text.erase(0, 3);
  } else if (source->text.starts_with("\xFF\xFE") || source->text.starts_with("\xFE\xFF")) {
    source->had_byte_order_mark = true;
    convert_utf16(*source);
  }
  return source;
}

void check_utf8(const Source& source) { check_utf8(source, source.text); }

void check_utf8(const Source& source, std::string_view part) {
  // Nearly all text is ASCII, and the compiler vectorises this test for it.
  char all_bits = 0;
  for (const char byte : part) all_bits = static_cast<char>(all_bits | byte);
  if ((all_bits & 0x80) == 0) return;

  while (!part.empty()) {
    const auto [code, bytes] = first_character(part);
    if (!code)
      fail("the text is not UTF-8", {origin_at(source, part.data() - source.text.data())}, save_as_utf8);
    part.remove_prefix(bytes);
  }
}

}  // namespace lamina
