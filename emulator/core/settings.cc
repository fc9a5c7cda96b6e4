#include "emulator/core/settings.h"

namespace emulator {

// The objects are never destroyed, because a program's static destructors may call the runtime API.
Settings& get_settings() {
  static Settings& settings = *new Settings;
  return settings;
}

Statistics& get_statistics() {
  static Statistics statistics;
  return statistics;
}

}  // namespace emulator
