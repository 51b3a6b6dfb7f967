#pragma once

#include "operators/kit/printing/printer_config.h"

// The tasks of a printer share their output, so its order, limit and header are those of the component.

namespace storm {

BoltFactory streaming_printer_tasks(const PrinterConfig& config);
BoltFactory sorting_printer_tasks(const PrinterConfig& config);

}  // namespace storm
