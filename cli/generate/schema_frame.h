#pragma once

#include <string_view>

namespace storm {

/// The part of the JSON Schema that describes the loader's own keys; a test compares them with the loader's.
/// topology_schema adds the operators and groupings, and the man page lists the keys that have a description.
/// Any scalar may be a placeholder such as `${key}`.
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
        "topology.workers": {
          "description": "The number of workers.",
          "allOf": [{"$ref": "#/definitions/setting"}]
        },
        "topology.executor.receive.buffer.size": {
          "description": "The tuples that may wait for an executor before their senders pause.",
          "allOf": [{"$ref": "#/definitions/setting"}]
        },
        "topology.tick.tuple.freq.secs": {
          "description": "The tick of components that give none.",
          "allOf": [{"$ref": "#/definitions/setting"}]
        },
        "topology.max.spout.pending": {
          "description": "Track the tuples of every built-in spout, with at most this many pending for a task.",
          "allOf": [{"$ref": "#/definitions/setting"}]
        },
        "topology.message.timeout.secs": {
          "description": "How long a child process may hold a tuple.",
          "allOf": [{"$ref": "#/definitions/setting"}]
        },
        "topology.subprocess.timeout.secs": {
          "description": "How long a child process may stay silent when it owes an answer.",
          "allOf": [{"$ref": "#/definitions/setting"}]
        },
        "topology.debug": {"description": "If true, show the debug logs and metrics of child processes."},
        "storm-run.batch.size": {
          "description": "The most tuples that travel together.",
          "allOf": [{"$ref": "#/definitions/count"}]
        }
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
          "file": {"description": "Its path.", "allOf": [{"$ref": "#/definitions/text"}]},
          "resource": {
            "description": "Flux: drop a leading /, and look in the folders above this file too.",
            "allOf": [{"$ref": "#/definitions/flag"}]
          },
          "override": {
            "description": "Whether its values replace those that are there already.",
            "allOf": [{"$ref": "#/definitions/flag"}]
          }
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
    "components": {
      "description": "Flux: objects that a ref can name.",
      "type": ["array", "null"],
      "items": {"$ref": "#/definitions/java-object"}
    },
    "workerHooks": {
      "description": "Flux: hooks of the workers.",
      "type": ["array", "null"],
      "items": {"$ref": "#/definitions/java-object"}
    },
    "topologySource": {
      "description": "Flux: a class on the --classpath that builds the topology.",
      "anyOf": [{"$ref": "#/definitions/java-object"}, {"type": "null"}]
    }
  },
  "$comment": "An entry without a type or a class changes a component of the topologySource.",
  "if": {"required": ["topologySource"]},
  "else": {
    "properties": {
      "spouts": {"items": {"$ref": "#/definitions/with-type-or-class"}},
      "bolts": {"items": {"$ref": "#/definitions/with-type-or-class"}}
    }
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
    "with-type-or-class": {"anyOf": [{"required": ["type"]}, {"required": ["className"]}]},
    "component": {
      "type": "object",
      "additionalProperties": false,
      "not": {"required": ["type", "className"]},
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
        "constructorArgs": {"$ref": "#/definitions/java-object/properties/constructorArgs"},
        "factory": {"$ref": "#/definitions/java-object/properties/factory"},
        "factoryArgs": {"$ref": "#/definitions/java-object/properties/factoryArgs"},
        "properties": {"$ref": "#/definitions/java-object/properties/properties"},
        "configMethods": {"$ref": "#/definitions/java-object/properties/configMethods"},
        "onHeapMemoryLoad": {
          "description": "Flux: megabytes of heap, for Storm's scheduler.",
          "allOf": [{"$ref": "#/definitions/number"}]
        },
        "offHeapMemoryLoad": {
          "description": "Flux: megabytes besides the heap, for Storm's scheduler.",
          "allOf": [{"$ref": "#/definitions/number"}]
        },
        "cpuLoad": {
          "description": "Flux: percent of a core, for Storm's scheduler.",
          "allOf": [{"$ref": "#/definitions/number"}]
        }
      }
    },
    "java-object": {
      "type": "object",
      "additionalProperties": false,
      "required": ["className"],
      "properties": {
        "id": {"description": "The name by which a ref finds it.", "allOf": [{"$ref": "#/definitions/text"}]},
        "className": {"description": "Its Java class.", "type": "string"},
        "constructorArgs": {"description": "Values, or maps with a ref or a reflist.", "type": ["array", "null"]},
        "factory": {"description": "A static method that makes it.", "type": "string"},
        "factoryArgs": {"description": "The arguments of that method.", "type": ["array", "null"]},
        "properties": {
          "description": "What to set on it, each with a name and a value, a ref or a reflist.",
          "type": ["array", "null"],
          "items": {
            "type": "object",
            "additionalProperties": false,
            "required": ["name"],
            "properties": {"name": {"$ref": "#/definitions/text"}, "value": {}, "ref": {}, "reflist": {}}
          }
        },
        "configMethods": {
          "description": "What to call on it, each with a name and args.",
          "type": ["array", "null"],
          "items": {
            "type": "object",
            "additionalProperties": false,
            "required": ["name"],
            "properties": {"name": {"$ref": "#/definitions/text"}, "args": {"type": ["array", "null"]}}
          }
        },
        "methodName": {"description": "Of a topologySource: the method that gives the topology.", "type": "string"}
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
        "type": {
          "description": "How the tasks are picked.",
          "allOf": [{"$ref": "#/definitions/grouping-type"}]
        },
        "args": {"description": "The fields that decide.", "allOf": [{"$ref": "#/definitions/texts"}]},
        "streamId": {
          "description": "The sender's stream.",
          "default": "default",
          "allOf": [{"$ref": "#/definitions/text"}]
        },
        "name": {
          "description": "Of a custom grouping: a built-in one.",
          "allOf": [{"$ref": "#/definitions/custom-grouping"}]
        },
        "lua": {
          "description": "Of a custom grouping: Lua that gives a task's index, or a list of them.",
          "allOf": [{"$ref": "#/definitions/text"}]
        },
        "customClass": {
          "description": "Flux: a Java class that groups.",
          "allOf": [{"$ref": "#/definitions/java-object"}]
        }
      }
    }
  }
})json";

}  // namespace storm
