/* Call frame information, boiled down to rules that are quick to apply. */
#pragma once

#include "debuginfo/elf_file.h"

bool unwind_rule_find(Dwarf_CFI *frames, uint64_t address, struct unwind_rule *rule);
