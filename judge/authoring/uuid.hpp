#pragma once

#include <boost/uuid/random_generator.hpp>
#include <boost/uuid/uuid_io.hpp>

namespace judge::authoring {

inline std::string randomUuid() {
  return to_string(boost::uuids::random_generator()());
}

}  // namespace judge::authoring
