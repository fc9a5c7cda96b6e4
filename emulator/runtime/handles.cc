#include "emulator/runtime/handles.h"

#include <fmt/format.h>

#include <unordered_map>

#include "emulator/core/address_space.h"
#include "emulator/runtime/api_call.h"
#include "emulator/runtime/instance.h"

namespace emulator::runtime {
namespace {

struct HandleTable {
  std::unordered_map<const void*, std::shared_ptr<Object>> objects;
  std::uint64_t last_handle = 0x1000;  // Above cudaStreamLegacy and cudaStreamPerThread.
};

}  // namespace

void register_object(const std::shared_ptr<Object>& object) {
  auto& table = get_instance<HandleTable>();
  object->handle = get_pointer(table.last_handle += 16);
  table.objects[object->handle] = object;
}

// The entry leaves the table before the object's destructor runs, which may destroy other objects.
void destroy_object(const void* handle) { get_instance<HandleTable>().objects.extract(handle); }

void destroy_all_objects() {
  const auto& objects = get_instance<HandleTable>().objects;
  while (!objects.empty()) destroy_object(objects.begin()->first);
}

Object* find_object(const void* handle) {
  const auto& objects = get_instance<HandleTable>().objects;
  const auto entry = objects.find(handle);
  return entry == objects.end() ? nullptr : entry->second.get();
}

void reject_handle(cudaError_t error, std::string_view type_name) {
  fail_call(error, fmt::format("the {} does not exist", type_name), "It was never created, or has been destroyed.");
}

}  // namespace emulator::runtime
