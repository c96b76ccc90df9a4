#include "os/replace.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace lamina::os {
namespace {

TEST(ReplaceFile, KeepsALinkAndTheModeOfItsTarget) {
  namespace fs = std::filesystem;
  const fs::path folder = fs::path(testing::TempDir()) / ("lamina-replace-" + std::to_string(getpid()));
  constexpr auto mode = static_cast<fs::perms>(0640);
  fs::create_directory(folder);
  std::ofstream(folder / "file") << "old";
  fs::permissions(folder / "file", mode);
  fs::create_symlink("file", folder / "link");

  replace_file(folder / "link", "new");

  std::string text;
  std::ifstream(folder / "file") >> text;
  EXPECT_EQ(text, "new");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(fs::status(folder / "file").permissions(), mode);
  EXPECT_THROW(replace_file(folder / "absent", "new"), std::system_error);
  EXPECT_EQ(fs::remove_all(folder), 3U);
}

}  // namespace
}  // namespace lamina::os
