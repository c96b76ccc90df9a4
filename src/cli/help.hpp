#pragma once

#include <string>

#include "session/request.hpp"

namespace lamina {

std::string general_help();
std::string command_help(Command command);

}  // namespace lamina
