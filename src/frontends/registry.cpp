#include "frontends/registry.hpp"

#include <array>

#include "frontends/ansible/ansible.hpp"
#include "frontends/borgmatic/borgmatic.hpp"
#include "frontends/helm/helm.hpp"
#include "frontends/hiera/hiera.hpp"
#include "frontends/native/native.hpp"
#include "frontends/salt/salt.hpp"

namespace lamina {

std::span<const FrontEnd* const> built_in_front_ends() {
  static constexpr std::array all{
      &native_front_end, &hiera::front_end,     &ansible::front_end,
      &helm::front_end,  &borgmatic::front_end, &salt::front_end,
  };
  return all;
}

}  // namespace lamina
