#include "file_server.hpp"

#include "convert.hpp"
#include "read/paths.hpp"

namespace lamina::python {
namespace {

class ServedFiles : public FileSystem {
 public:
  explicit ServedFiles(nb::handle server) : server_(server) {}

  std::string read(const std::string& path, std::size_t limit, Access /*access*/,
                   std::error_code& error) const override {
    const nb::gil_scoped_acquire lock;
    const nb::object content = server_.attr("read")(to_python(fold_path(path)));
    if (content.is_none()) {
      error = std::make_error_code(std::errc::no_such_file_or_directory);
      return {};
    }
    const auto bytes = nb::cast<nb::bytes>(content);
    if (bytes.size() > limit) {
      error = std::make_error_code(std::errc::file_too_large);
      return {};
    }
    error.clear();
    return {bytes.c_str(), bytes.size()};
  }

  std::string real_path(const std::string& path, std::error_code& error) const override {
    error.clear();
    return fold_path(path);
  }

  std::vector<FolderEntry> list(const std::string& folder, std::error_code& error) const override {
    const nb::gil_scoped_acquire lock;
    const auto names = nb::cast<nb::dict>(server_.attr("list")(to_python(fold_path(folder))));
    std::vector<FolderEntry> entries;
    for (const auto& [name, is_folder] : names)
      entries.push_back(
          {path_from_python(name), nb::cast<bool>(is_folder) ? FileKind::folder : FileKind::file});
    error.clear();
    return entries;
  }

  [[nodiscard]] FileKind kind(const std::string& path) const override {
    std::error_code error;
    read(path, std::string::npos, Access::anything, error);
    if (!error) return FileKind::file;
    return list(path, error).empty() ? FileKind::missing : FileKind::folder;
  }

  [[nodiscard]] bool renders_settings() const override { return true; }

 private:
  nb::handle server_;
};

}  // namespace

std::shared_ptr<const FileSystem> serve_files(nb::handle server) {
  return std::make_shared<ServedFiles>(server);
}

}  // namespace lamina::python
