#pragma once

#include <string_view>

namespace storm {

/// The part of the JSON Schema that describes the loader's own keys; a test compares them with the loader's.
/// topology_schema adds the operators and groupings. Any scalar may be a placeholder such as `${key}`.
constexpr std::string_view kSchemaFrame = R"json({
  "$schema": "http://json-schema.org/draft-07/schema#",
  "title": "storm-run topology",
  "type": "object",
  "additionalProperties": false,
  "properties": {
    "name": {"description": "By default that of the file.", "type": ["string", "number", "boolean"]},
    "config": {
      "description": "Storm's keys. Those that storm-run does not use are handed to child processes.",
      "type": ["object", "null"],
      "properties": {
        "topology.workers": {"$ref": "#/definitions/setting"},
        "topology.executor.receive.buffer.size": {"$ref": "#/definitions/setting"},
        "topology.tick.tuple.freq.secs": {"$ref": "#/definitions/setting"},
        "topology.max.spout.pending": {"$ref": "#/definitions/setting"},
        "topology.message.timeout.secs": {"$ref": "#/definitions/setting"},
        "topology.subprocess.timeout.secs": {"$ref": "#/definitions/setting"},
        "storm-run.batch.size": {"$ref": "#/definitions/count"}
      }
    },
    "includes": {
      "description": "Files to merge into this one.",
      "type": ["array", "null"],
      "items": {
        "type": ["string", "object"],
        "additionalProperties": false,
        "required": ["file"],
        "properties": {
          "file": {"$ref": "#/definitions/text"},
          "resource": {"$ref": "#/definitions/flag"},
          "override": {"$ref": "#/definitions/flag"}
        }
      }
    },
    "spouts": {
      "description": "The components that emit tuples.",
      "type": ["array", "null"],
      "items": {"$ref": "#/definitions/spout"}
    },
    "bolts": {
      "description": "The components that process them.",
      "type": ["array", "null"],
      "items": {"$ref": "#/definitions/bolt"}
    },
    "streams": {
      "description": "Who sends to whom, and to which task.",
      "type": ["array", "null"],
      "items": {"$ref": "#/definitions/stream"}
    },
    "components": {"description": "Flux: objects that a ref can name.", "type": ["array", "null"]},
    "workerHooks": {"description": "Flux: hooks, which have no effect.", "type": ["array", "null"]},
    "topologySource": {"description": "Flux: a class on the --classpath that builds the topology."}
  },
  "definitions": {
    "placeholder": {"type": "string", "pattern": "\\$\\{"},
    "text": {"type": ["string", "number", "boolean"]},
    "texts": {"type": ["string", "number", "boolean", "array"], "items": {"$ref": "#/definitions/text"}},
    "flag": {"anyOf": [{"type": "boolean"}, {"$ref": "#/definitions/placeholder"}]},
    "count": {"anyOf": [{"type": "integer", "minimum": 1}, {"$ref": "#/definitions/placeholder"}]},
    "setting": {"anyOf": [{"$ref": "#/definitions/count"}, {"type": "null"}]},
    "number": {"anyOf": [{"type": "number", "minimum": 0}, {"$ref": "#/definitions/placeholder"}]},
    "duration": {
      "type": "string",
      "pattern": "^[0-9.]+\\s*(ns|us|ms|s|m|h|d)\\s*$|\\$\\{",
      "patternErrorMessage": "Write a number and a unit: 50us, 200ms, 5s, 1m, 2h or 1d"
    },
    "size": {
      "type": "string",
      "pattern": "^[0-9.]+\\s*([KMGT]i)?B\\s*$|\\$\\{",
      "patternErrorMessage": "Write a number and a unit: 64KiB, 256MiB or 2GiB"
    },
    "component": {
      "type": "object",
      "additionalProperties": false,
      "oneOf": [{"required": ["type"]}, {"required": ["className"]}],
      "dependencies": {"className": ["id"]},
      "properties": {
        "id": {"description": "A unique name; by default the type.", "allOf": [{"$ref": "#/definitions/text"}]},
        "type": {"description": "The operator."},
        "options": {"description": "The operator's options.", "type": ["object", "null"]},
        "parallelism": {
          "description": "The number of executors; auto is one for each thread.",
          "default": 1,
          "anyOf": [{"$ref": "#/definitions/count"}, {"const": "auto"}]
        },
        "numTasks": {
          "description": "The number of tasks; by default the parallelism.",
          "allOf": [{"$ref": "#/definitions/count"}]
        },
        "tick": {"description": "The period of tick tuples.", "allOf": [{"$ref": "#/definitions/duration"}]},
        "cost": {
          "description": "The time for each tuple, which simulate assumes and a work bolt spends.",
          "allOf": [{"$ref": "#/definitions/duration"}]
        },
        "folder": {"description": "Where its relative paths start.", "allOf": [{"$ref": "#/definitions/text"}]},
        "className": {"description": "Flux: a Java class in place of the type.", "type": "string"},
        "constructorArgs": {"type": ["array", "null"]},
        "factory": {"type": "string"},
        "factoryArgs": {"type": ["array", "null"]},
        "properties": {"type": ["array", "null"]},
        "configMethods": {"type": ["array", "null"]},
        "onHeapMemoryLoad": {"$ref": "#/definitions/number"},
        "offHeapMemoryLoad": {"$ref": "#/definitions/number"},
        "cpuLoad": {"$ref": "#/definitions/number"}
      }
    },
    "stream": {
      "type": "object",
      "additionalProperties": false,
      "required": ["from", "to"],
      "properties": {
        "from": {"description": "The sender's id.", "allOf": [{"$ref": "#/definitions/text"}]},
        "to": {"description": "The receiver's id.", "allOf": [{"$ref": "#/definitions/text"}]},
        "grouping": {
          "description": "Which task gets a tuple. By default fields on the key of a keyed bolt, else shuffle.",
          "anyOf": [{"$ref": "#/definitions/grouping-type"}, {"$ref": "#/definitions/grouping"}]
        },
        "combine": {
          "description": "Have each sender add up its tuples for the counter or aggregate.",
          "allOf": [{"$ref": "#/definitions/flag"}]
        },
        "name": {"description": "A label for storm-run graph.", "allOf": [{"$ref": "#/definitions/text"}]}
      }
    },
    "grouping": {
      "type": "object",
      "additionalProperties": false,
      "properties": {
        "type": {"$ref": "#/definitions/grouping-type"},
        "args": {"description": "The fields that decide.", "allOf": [{"$ref": "#/definitions/texts"}]},
        "streamId": {
          "description": "The sender's stream.",
          "default": "default",
          "allOf": [{"$ref": "#/definitions/text"}]
        },
        "name": {"$ref": "#/definitions/custom-grouping"},
        "lua": {
          "description": "Of a custom grouping: Lua that gives a task's index, or a list of them.",
          "allOf": [{"$ref": "#/definitions/text"}]
        },
        "customClass": {"description": "Flux: a Java class that groups.", "type": "object"}
      }
    }
  }
})json";

}  // namespace storm
