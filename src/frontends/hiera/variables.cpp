#include "frontends/hiera/variables.hpp"

#include <algorithm>
#include <array>

#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina::hiera {
namespace {

using Renaming = std::pair<std::string_view, std::string_view>;

// clang-format off
constexpr auto legacy_facts = std::to_array<Renaming>({
    {"architecture", "os.architecture"}, {"augeasversion", "augeas.version"},
    {"bios_release_date", "dmi.bios.release_date"}, {"bios_vendor", "dmi.bios.vendor"},
    {"bios_version", "dmi.bios.version"}, {"boardassettag", "dmi.board.asset_tag"},
    {"boardmanufacturer", "dmi.board.manufacturer"}, {"boardproductname", "dmi.board.product"},
    {"boardserialnumber", "dmi.board.serial_number"}, {"chassisassettag", "dmi.chassis.asset_tag"},
    {"chassistype", "dmi.chassis.type"}, {"domain", "networking.domain"}, {"fqdn", "networking.fqdn"},
    {"gid", "identity.group"}, {"hardwareisa", "processors.isa"}, {"hardwaremodel", "os.hardware"},
    {"hostname", "networking.hostname"}, {"ipaddress", "networking.ip"},
    {"ipaddress6", "networking.ip6"}, {"lsbdistcodename", "os.distro.codename"},
    {"lsbdistdescription", "os.distro.description"}, {"lsbdistid", "os.distro.id"},
    {"lsbdistrelease", "os.distro.release.full"}, {"lsbmajdistrelease", "os.distro.release.major"},
    {"lsbminordistrelease", "os.distro.release.minor"}, {"macaddress", "networking.mac"},
    {"macosx_buildversion", "os.macosx.build"}, {"macosx_productname", "os.macosx.product"},
    {"macosx_productversion", "os.macosx.version.full"},
    {"macosx_productversion_major", "os.macosx.version.major"}, {"manufacturer", "dmi.manufacturer"},
    {"memoryfree", "memory.system.available"}, {"memorysize", "memory.system.total"},
    {"netmask", "networking.netmask"}, {"netmask6", "networking.netmask6"},
    {"network", "networking.network"}, {"network6", "networking.network6"},
    {"operatingsystem", "os.name"}, {"operatingsystemmajrelease", "os.release.major"},
    {"operatingsystemrelease", "os.release.full"}, {"osfamily", "os.family"},
    {"physicalprocessorcount", "processors.physicalcount"}, {"processorcount", "processors.count"},
    {"productname", "dmi.product.name"}, {"rubyplatform", "ruby.platform"},
    {"rubysitedir", "ruby.sitedir"}, {"rubyversion", "ruby.version"}, {"selinux", "os.selinux.enabled"},
    {"selinux_config_mode", "os.selinux.config_mode"},
    {"selinux_current_mode", "os.selinux.current_mode"}, {"selinux_enforced", "os.selinux.enforced"},
    {"serialnumber", "dmi.product.serial_number"}, {"swapsize", "memory.swap.total"},
    {"system32", "os.windows.system32"}, {"uptime", "system_uptime.uptime"},
    {"uptime_days", "system_uptime.days"}, {"uuid", "dmi.product.uuid"},
    {"windows_edition_id", "os.windows.edition_id"},
    {"windows_installation_type", "os.windows.installation_type"},
    {"windows_product_name", "os.windows.product_name"}, {"windows_release_id", "os.windows.release_id"},
});
// clang-format on

/// Each is followed by an interface's name.
constexpr auto legacy_interface_facts = std::to_array<Renaming>({{"ipaddress_", "ip"},
                                                                 {"ipaddress6_", "ip6"},
                                                                 {"macaddress_", "mac"},
                                                                 {"netmask_", "netmask"},
                                                                 {"mtu_", "mtu"},
                                                                 {"network_", "network"}});

/// `network_eth0`, but not a site's own `network_zone`.
bool looks_like_interface(std::string_view name) {
  return name == "lo" || (!name.empty() && name.back() >= '0' && name.back() <= '9');
}

}  // namespace

KeyPath fact_of_variable(std::string_view name) {
  if (name.starts_with("::")) name.remove_prefix(2);
  try {
    KeyPath fact = split_key(name, {});
    if (fact.size() > 1 && fact.front().key == "facts") fact.erase(fact.begin());
    for (PathStep& step : fact) {
      if (step.index) step.key.clear();
    }
    return fact;
  } catch (const Failure&) {
    return {{std::string(name)}};  // Each host fails, and says why.
  }
}

bool is_environment(const KeyPath& fact) {
  return fact == KeyPath{{"environment"}} || fact == KeyPath{{"server_facts"}, {"environment"}};
}

bool is_built_in(const KeyPath& fact) {
  return fact.front().key == "clientcert" ||
         (fact.front().key == "trusted" && part_of_name(fact) != LevelPath::Holds::fact);
}

LevelPath::Holds part_of_name(const KeyPath& fact) {
  using Holds = LevelPath::Holds;
  const bool is_of_host =
      fact.size() == 1 || (fact.size() == 2 && (fact[0].key == "trusted" || fact[0].key == "networking"));
  const std::string_view last = is_of_host ? fact.back().key : std::string_view();
  if (last == "certname" || last == "clientcert" || last == "fqdn") return Holds::name;
  return last == "hostname" ? Holds::short_name : last == "domain" ? Holds::domain : Holds::fact;
}

std::optional<std::string> successor_of(const KeyPath& fact) {
  if (fact.size() != 1) return std::nullopt;
  const std::string_view name = fact.front().key;
  for (const auto& [legacy, successor] : legacy_facts) {
    if (name == legacy) return format("facts.{}", successor);
  }
  for (const auto& [start, field] : legacy_interface_facts) {
    if (name.starts_with(start) && looks_like_interface(name.substr(start.size())))
      return format("facts.networking.interfaces.{}.{}", name.substr(start.size()), field);
  }
  return std::nullopt;
}

}  // namespace lamina::hiera
