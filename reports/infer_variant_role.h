#pragma once

#include <string_view>

#include "reports/variant_role.h"

namespace reports {

// Returns the role that the prefix of `variant_name`, up to its first hyphen, denotes, for an undeclared variant or a
// stored row that has no `role` field. An unknown prefix gives VariantRole::kKernel, which is also a variant's default
// role.
VariantRole infer_variant_role(std::string_view variant_name);

}  // namespace reports
