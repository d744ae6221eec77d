#pragma once

#include <fmt/format.h>

#include <map>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "sim/support/error.hpp"
#include "sim/support/text.hpp"

namespace warpsim {

/// The implementations of an interface by name, so that each can be one file which nothing else mentions.
template <class Interface, class Settings>
class Registry {
 public:
  /// A constant of this type adds `Implementation`, whose constructor takes the settings or nothing.
  template <class Implementation>
  struct Entry {
    explicit Entry(const std::string& name) {
      factories()[name] = [](const Settings& settings) -> std::unique_ptr<Interface> {
        if constexpr (std::is_constructible_v<Implementation, const Settings&>) {
          return std::make_unique<Implementation>(settings);
        } else {
          return std::make_unique<Implementation>();
        }
      };
    }
  };

  static std::vector<std::string> names() {
    std::vector<std::string> names;
    for (const auto& entry : factories()) names.push_back(entry.first);
    return names;
  }

  /// Throws InputError for an unknown name, which the config gave under `key`.
  static std::unique_ptr<Interface> make(std::string_view key, const std::string& name,
                                         const Settings& settings) {
    if (const auto found = factories().find(name); found != factories().end()) return found->second(settings);
    throw InputError("{}: '{}' is not one of {}{}", key, name, fmt::join(names(), ", "),
                     suggestion(name, names()));
  }

 private:
  using Factory = std::unique_ptr<Interface> (*)(const Settings&);

  static std::map<std::string, Factory>& factories() {
    static std::map<std::string, Factory> by_name;
    return by_name;
  }
};

}  // namespace warpsim
