# Model-labelled, and checked by renaming and running: benchmarks/usages_labels.py --suite hard.
schemaVersion: 2
language: go
source: {kind: fixture, path: fixtures/go}
corpus: {partition: development, selection: analyzer_informed}
groundTruth: {status: legacy_unattributed, reviewers: []}
referencePolicy: bindings_optional
positionEncoding: utf-32
cases:
  - id: field-in-literals-without-a-type
    declaration: {displayName: Load, kind: field, location: {uri: "benchmark://source/rail/rail.go", range: {start: {line: 20, character: 1}, end: {line: 20, character: 5}}}}
    expectedUsages:
      - {displayName: Load, kind: field, location: {uri: "benchmark://source/main.go", range: {start: {line: 28, character: 44}, end: {line: 28, character: 48}}}}
      - {displayName: Load, kind: field, location: {uri: "benchmark://source/main.go", range: {start: {line: 28, character: 65}, end: {line: 28, character: 69}}}}
      - {displayName: Load, kind: field, location: {uri: "benchmark://source/main.go", range: {start: {line: 30, character: 24}, end: {line: 30, character: 28}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Load, kind: field, location: {uri: "benchmark://source/main.go", range: {start: {line: 28, character: 44}, end: {line: 28, character: 48}}}}
        expectedDeclaration: {displayName: Load, kind: field, location: {uri: "benchmark://source/rail/rail.go", range: {start: {line: 20, character: 1}, end: {line: 20, character: 5}}}}
    verification: {method: rename_and_run, notes: "Keys of nested literals, beside a map key of the same name."}
  - id: embedded-type
    declaration: {displayName: Engine, kind: type, location: {uri: "benchmark://source/rail/rail.go", range: {start: {line: 6, character: 5}, end: {line: 6, character: 11}}}}
    expectedUsages:
      - {displayName: Engine, kind: type, location: {uri: "benchmark://source/rail/rail.go", range: {start: {line: 8, character: 9}, end: {line: 8, character: 15}}}}
      - {displayName: Engine, kind: type, location: {uri: "benchmark://source/rail/rail.go", range: {start: {line: 10, character: 19}, end: {line: 10, character: 25}}}}
      - {displayName: Engine, kind: type, location: {uri: "benchmark://source/main.go", range: {start: {line: 32, character: 35}, end: {line: 32, character: 41}}}}
    allowedExtraUsages:
      - {displayName: Engine, kind: type, location: {uri: "benchmark://source/main.go", range: {start: {line: 32, character: 20}, end: {line: 32, character: 26}}}}
      - {displayName: Engine, kind: type, location: {uri: "benchmark://source/main.go", range: {start: {line: 34, character: 61}, end: {line: 34, character: 67}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Engine, kind: type, location: {uri: "benchmark://source/main.go", range: {start: {line: 32, character: 35}, end: {line: 32, character: 41}}}}
        expectedDeclaration: {displayName: Engine, kind: type, location: {uri: "benchmark://source/rail/rail.go", range: {start: {line: 6, character: 5}, end: {line: 6, character: 11}}}}
    verification: {method: rename_and_run, notes: "The field that it generates may be listed."}
  - id: promoted-method
    declaration: {displayName: Start, kind: method, location: {uri: "benchmark://source/rail/rail.go", range: {start: {line: 8, character: 17}, end: {line: 8, character: 22}}}}
    expectedUsages:
      - {displayName: Start, kind: method, location: {uri: "benchmark://source/main.go", range: {start: {line: 34, character: 15}, end: {line: 34, character: 20}}}}
      - {displayName: Start, kind: method, location: {uri: "benchmark://source/main.go", range: {start: {line: 34, character: 46}, end: {line: 34, character: 51}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Start, kind: method, location: {uri: "benchmark://source/main.go", range: {start: {line: 34, character: 15}, end: {line: 34, character: 20}}}}
        expectedDeclaration: {displayName: Start, kind: method, location: {uri: "benchmark://source/rail/rail.go", range: {start: {line: 8, character: 17}, end: {line: 8, character: 22}}}}
    verification: {method: rename_and_run, notes: "Through two embeddings, and hidden by a shallower field."}
  - id: field-of-a-generic-struct
    declaration: {displayName: Items, kind: field, location: {uri: "benchmark://source/rail/queue.go", range: {start: {line: 5, character: 1}, end: {line: 5, character: 6}}}}
    expectedUsages:
      - {displayName: Items, kind: field, location: {uri: "benchmark://source/rail/queue.go", range: {start: {line: 11, character: 3}, end: {line: 11, character: 8}}}}
      - {displayName: Items, kind: field, location: {uri: "benchmark://source/rail/queue.go", range: {start: {line: 11, character: 20}, end: {line: 11, character: 25}}}}
      - {displayName: Items, kind: field, location: {uri: "benchmark://source/rail/queue.go", range: {start: {line: 12, character: 10}, end: {line: 12, character: 15}}}}
      - {displayName: Items, kind: field, location: {uri: "benchmark://source/rail/queue.go", range: {start: {line: 16, character: 24}, end: {line: 16, character: 29}}}}
      - {displayName: Items, kind: field, location: {uri: "benchmark://source/main.go", range: {start: {line: 36, character: 35}, end: {line: 36, character: 40}}}}
      - {displayName: Items, kind: field, location: {uri: "benchmark://source/main.go", range: {start: {line: 45, character: 19}, end: {line: 45, character: 24}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Items, kind: field, location: {uri: "benchmark://source/main.go", range: {start: {line: 36, character: 35}, end: {line: 36, character: 40}}}}
        expectedDeclaration: {displayName: Items, kind: field, location: {uri: "benchmark://source/rail/queue.go", range: {start: {line: 5, character: 1}, end: {line: 5, character: 6}}}}
    verification: {method: rename_and_run, notes: "Through instantiations and a generic alias."}
  - id: method-of-a-generic-type
    declaration: {displayName: Push, kind: method, location: {uri: "benchmark://source/rail/queue.go", range: {start: {line: 10, character: 22}, end: {line: 10, character: 26}}}}
    expectedUsages:
      - {displayName: Push, kind: method, location: {uri: "benchmark://source/main.go", range: {start: {line: 37, character: 15}, end: {line: 37, character: 19}}}}
      - {displayName: Push, kind: method, location: {uri: "benchmark://source/main.go", range: {start: {line: 39, character: 28}, end: {line: 39, character: 32}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Push, kind: method, location: {uri: "benchmark://source/main.go", range: {start: {line: 39, character: 28}, end: {line: 39, character: 32}}}}
        expectedDeclaration: {displayName: Push, kind: method, location: {uri: "benchmark://source/rail/queue.go", range: {start: {line: 10, character: 22}, end: {line: 10, character: 26}}}}
    verification: {method: rename_and_run, notes: "As a method expression and a method value."}
  - id: method-of-a-constraint
    declaration: {displayName: Tonnes, kind: method, location: {uri: "benchmark://source/rail/queue.go", range: {start: {line: 29, character: 1}, end: {line: 29, character: 7}}}}
    expectedUsages:
      - {displayName: Tonnes, kind: method, location: {uri: "benchmark://source/rail/queue.go", range: {start: {line: 34, character: 14}, end: {line: 34, character: 20}}}}
      - {displayName: Tonnes, kind: method, location: {uri: "benchmark://source/rail/queue.go", range: {start: {line: 34, character: 27}, end: {line: 34, character: 33}}}}
    allowedExtraUsages:
      - {displayName: Tonnes, kind: method, location: {uri: "benchmark://source/main.go", range: {start: {line: 6, character: 14}, end: {line: 6, character: 20}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Tonnes, kind: method, location: {uri: "benchmark://source/rail/queue.go", range: {start: {line: 34, character: 14}, end: {line: 34, character: 20}}}}
        expectedDeclaration: {displayName: Tonnes, kind: method, location: {uri: "benchmark://source/rail/queue.go", range: {start: {line: 29, character: 1}, end: {line: 29, character: 7}}}}
    verification: {method: rename_and_run, notes: "Called on a type parameter. Its implementation may be listed."}
  - id: type-parameter-of-a-receiver
    declaration: {displayName: Item, kind: type, location: {uri: "benchmark://source/rail/queue.go", range: {start: {line: 10, character: 15}, end: {line: 10, character: 19}}}}
    expectedUsages:
      - {displayName: Item, kind: type, location: {uri: "benchmark://source/rail/queue.go", range: {start: {line: 10, character: 32}, end: {line: 10, character: 36}}}}
      - {displayName: Item, kind: type, location: {uri: "benchmark://source/rail/queue.go", range: {start: {line: 10, character: 40}, end: {line: 10, character: 44}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Item, kind: type, location: {uri: "benchmark://source/rail/queue.go", range: {start: {line: 10, character: 32}, end: {line: 10, character: 36}}}}
        expectedDeclaration: {displayName: Item, kind: type, location: {uri: "benchmark://source/rail/queue.go", range: {start: {line: 10, character: 15}, end: {line: 10, character: 19}}}}
    verification: {method: rename_and_run, notes: "It hides a type of the package."}
  - id: function-behind-a-build-tag
    declaration: {displayName: Fare, kind: function, location: {uri: "benchmark://source/rail/rail.go", range: {start: {line: 30, character: 5}, end: {line: 30, character: 9}}}}
    expectedUsages:
      - {displayName: Fare, kind: function, location: {uri: "benchmark://source/fares_peak.go", range: {start: {line: 6, character: 32}, end: {line: 6, character: 36}}}}
      - {displayName: Fare, kind: function, location: {uri: "benchmark://source/fares_offpeak.go", range: {start: {line: 6, character: 32}, end: {line: 6, character: 36}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Fare, kind: function, location: {uri: "benchmark://source/fares_offpeak.go", range: {start: {line: 6, character: 32}, end: {line: 6, character: 36}}}}
        expectedDeclaration: {displayName: Fare, kind: function, location: {uri: "benchmark://source/rail/rail.go", range: {start: {line: 30, character: 5}, end: {line: 30, character: 9}}}}
    verification: {method: rename_and_run, notes: "Used in two files, of which a build takes one."}
  - id: constant-on-another-platform
    declaration: {displayName: Platforms, kind: constant, location: {uri: "benchmark://source/rail/rail.go", range: {start: {line: 4, character: 6}, end: {line: 4, character: 15}}}}
    expectedUsages:
      - {displayName: Platforms, kind: constant, location: {uri: "benchmark://source/board_windows.go", range: {start: {line: 4, character: 19}, end: {line: 4, character: 28}}}}
      - {displayName: Platforms, kind: constant, location: {uri: "benchmark://source/main.go", range: {start: {line: 48, character: 42}, end: {line: 48, character: 51}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Platforms, kind: constant, location: {uri: "benchmark://source/board_windows.go", range: {start: {line: 4, character: 19}, end: {line: 4, character: 28}}}}
        expectedDeclaration: {displayName: Platforms, kind: constant, location: {uri: "benchmark://source/rail/rail.go", range: {start: {line: 4, character: 6}, end: {line: 4, character: 15}}}}
    verification: {method: rename_and_run, notes: "Used in a file for Windows."}
  - id: function-in-an-ignored-program
    declaration: {displayName: Timetable, kind: function, location: {uri: "benchmark://source/rail/rail.go", range: {start: {line: 32, character: 5}, end: {line: 32, character: 14}}}}
    expectedUsages:
      - {displayName: Timetable, kind: function, location: {uri: "benchmark://source/print_timetable.go", range: {start: {line: 6, character: 27}, end: {line: 6, character: 36}}}}
      - {displayName: Timetable, kind: function, location: {uri: "benchmark://source/main.go", range: {start: {line: 48, character: 59}, end: {line: 48, character: 68}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Timetable, kind: function, location: {uri: "benchmark://source/print_timetable.go", range: {start: {line: 6, character: 27}, end: {line: 6, character: 36}}}}
        expectedDeclaration: {displayName: Timetable, kind: function, location: {uri: "benchmark://source/rail/rail.go", range: {start: {line: 32, character: 5}, end: {line: 32, character: 14}}}}
    verification: {method: rename_and_run, notes: "Used by a generator that no build includes."}
  - id: function-in-tests
    declaration: {displayName: Delay, kind: function, location: {uri: "benchmark://source/rail/rail.go", range: {start: {line: 34, character: 5}, end: {line: 34, character: 10}}}}
    expectedUsages:
      - {displayName: Delay, kind: function, location: {uri: "benchmark://source/rail/rail_test.go", range: {start: {line: 2, character: 11}, end: {line: 2, character: 16}}}}
      - {displayName: Delay, kind: function, location: {uri: "benchmark://source/rail/outside_test.go", range: {start: {line: 4, character: 31}, end: {line: 4, character: 36}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Delay, kind: function, location: {uri: "benchmark://source/rail/outside_test.go", range: {start: {line: 4, character: 31}, end: {line: 4, character: 36}}}}
        expectedDeclaration: {displayName: Delay, kind: function, location: {uri: "benchmark://source/rail/rail.go", range: {start: {line: 34, character: 5}, end: {line: 34, character: 10}}}}
    verification: {method: rename_and_run, notes: "Used inside the package's tests and outside them."}
  - id: variable-across-modules
    declaration: {displayName: Gauge, kind: variable, location: {uri: "benchmark://source/rail/rail.go", range: {start: {line: 2, character: 4}, end: {line: 2, character: 9}}}}
    expectedUsages:
      - {displayName: Gauge, kind: variable, location: {uri: "benchmark://source/rail/rail.go", range: {start: {line: 34, character: 47}, end: {line: 34, character: 52}}}}
      - {displayName: Gauge, kind: variable, location: {uri: "benchmark://source/signals.go", range: {start: {line: 6, character: 12}, end: {line: 6, character: 17}}}}
      - {displayName: Gauge, kind: variable, location: {uri: "benchmark://source/main.go", range: {start: {line: 47, character: 16}, end: {line: 47, character: 21}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Gauge, kind: variable, location: {uri: "benchmark://source/signals.go", range: {start: {line: 6, character: 12}, end: {line: 6, character: 17}}}}
        expectedDeclaration: {displayName: Gauge, kind: variable, location: {uri: "benchmark://source/rail/rail.go", range: {start: {line: 2, character: 4}, end: {line: 2, character: 9}}}}
    verification: {method: rename_and_run, notes: "Through a dot import and a renamed import, in a workspace."}
  - id: variable-of-a-type-switch
    declaration: {displayName: load, kind: variable, location: {uri: "benchmark://source/main.go", range: {start: {line: 13, character: 8}, end: {line: 13, character: 12}}}}
    expectedUsages:
      - {displayName: load, kind: variable, location: {uri: "benchmark://source/main.go", range: {start: {line: 15, character: 9}, end: {line: 15, character: 13}}}}
      - {displayName: load, kind: variable, location: {uri: "benchmark://source/main.go", range: {start: {line: 17, character: 13}, end: {line: 17, character: 17}}}}
      - {displayName: load, kind: variable, location: {uri: "benchmark://source/main.go", range: {start: {line: 19, character: 23}, end: {line: 19, character: 27}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: load, kind: variable, location: {uri: "benchmark://source/main.go", range: {start: {line: 17, character: 13}, end: {line: 17, character: 17}}}}
        expectedDeclaration: {displayName: load, kind: variable, location: {uri: "benchmark://source/main.go", range: {start: {line: 13, character: 8}, end: {line: 13, character: 12}}}}
    verification: {method: rename_and_run, notes: "It has another type in each clause."}
  - id: field-through-an-iterator
    declaration: {displayName: Name, kind: field, location: {uri: "benchmark://source/rail/rail.go", range: {start: {line: 26, character: 18}, end: {line: 26, character: 22}}}}
    expectedUsages:
      - {displayName: Name, kind: field, location: {uri: "benchmark://source/main.go", range: {start: {line: 36, character: 56}, end: {line: 36, character: 60}}}}
      - {displayName: Name, kind: field, location: {uri: "benchmark://source/main.go", range: {start: {line: 41, character: 15}, end: {line: 41, character: 19}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Name, kind: field, location: {uri: "benchmark://source/main.go", range: {start: {line: 41, character: 15}, end: {line: 41, character: 19}}}}
        expectedDeclaration: {displayName: Name, kind: field, location: {uri: "benchmark://source/rail/rail.go", range: {start: {line: 26, character: 18}, end: {line: 26, character: 22}}}}
    verification: {method: rename_and_run, notes: "The type comes from ranging over a generic function."}
  - id: field-of-a-defined-type
    declaration: {displayName: Axles, kind: field, location: {uri: "benchmark://source/rail/rail.go", range: {start: {line: 21, character: 1}, end: {line: 21, character: 6}}}}
    expectedUsages:
      - {displayName: Axles, kind: field, location: {uri: "benchmark://source/main.go", range: {start: {line: 28, character: 53}, end: {line: 28, character: 58}}}}
      - {displayName: Axles, kind: field, location: {uri: "benchmark://source/main.go", range: {start: {line: 29, character: 24}, end: {line: 29, character: 29}}}}
      - {displayName: Axles, kind: field, location: {uri: "benchmark://source/main.go", range: {start: {line: 30, character: 37}, end: {line: 30, character: 42}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Axles, kind: field, location: {uri: "benchmark://source/main.go", range: {start: {line: 29, character: 24}, end: {line: 29, character: 29}}}}
        expectedDeclaration: {displayName: Axles, kind: field, location: {uri: "benchmark://source/rail/rail.go", range: {start: {line: 21, character: 1}, end: {line: 21, character: 6}}}}
    verification: {method: rename_and_run, notes: "A type defined from a struct shares its fields."}
  - id: function-in-generated-code
    declaration: {displayName: Signal, kind: function, location: {uri: "benchmark://source/rail/rail.go", range: {start: {line: 36, character: 5}, end: {line: 36, character: 11}}}}
    expectedUsages:
      - {displayName: Signal, kind: function, location: {uri: "benchmark://source/signals.go", range: {start: {line: 9, character: 27}, end: {line: 9, character: 33}}}}
      - {displayName: Signal, kind: function, location: {uri: "benchmark://source/signals.go", range: {start: {line: 9, character: 42}, end: {line: 9, character: 48}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Signal, kind: function, location: {uri: "benchmark://source/signals.go", range: {start: {line: 9, character: 27}, end: {line: 9, character: 33}}}}
        expectedDeclaration: {displayName: Signal, kind: function, location: {uri: "benchmark://source/rail/rail.go", range: {start: {line: 36, character: 5}, end: {line: 36, character: 11}}}}
    verification: {method: rename_and_run, notes: "Used after a line directive."}
