# Model-labelled, and checked by renaming and running: benchmarks/usages_labels.py --suite hard.
schemaVersion: 2
language: rust
source: {kind: fixture, path: fixtures/rust}
corpus: {partition: development, selection: analyzer_informed}
groundTruth: {status: legacy_unattributed, reviewers: []}
referencePolicy: bindings_optional
positionEncoding: utf-32
cases:
  - id: field-in-patterns
    declaration: {displayName: length, kind: field, location: {uri: "benchmark://source/harbour/src/cargo.rs", range: {start: {line: 4, character: 8}, end: {line: 4, character: 14}}}}
    expectedUsages:
      - {displayName: length, kind: field, location: {uri: "benchmark://source/harbour/src/cargo.rs", range: {start: {line: 14, character: 15}, end: {line: 14, character: 21}}}}
      - {displayName: length, kind: field, location: {uri: "benchmark://source/harbour/src/cargo.rs", range: {start: {line: 65, character: 13}, end: {line: 65, character: 19}}}}
      - {displayName: length, kind: field, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 40, character: 17}, end: {line: 40, character: 23}}}}
      - {displayName: length, kind: field, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 41, character: 37}, end: {line: 41, character: 43}}}}
      - {displayName: length, kind: field, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 70, character: 23}, end: {line: 70, character: 29}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: length, kind: field, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 40, character: 17}, end: {line: 40, character: 23}}}}
        expectedDeclaration: {displayName: length, kind: field, location: {uri: "benchmark://source/harbour/src/cargo.rs", range: {start: {line: 4, character: 8}, end: {line: 4, character: 14}}}}
    verification: {method: rename_and_run, notes: "Patterns and literals through Self and an alias, beside a variant's field."}
  - id: function-in-a-macro-body
    declaration: {displayName: toll, kind: function, location: {uri: "benchmark://source/harbour/src/lib.rs", range: {start: {line: 6, character: 7}, end: {line: 6, character: 11}}}}
    expectedUsages:
      - {displayName: toll, kind: function, location: {uri: "benchmark://source/harbour/src/macros.rs", range: {start: {line: 34, character: 16}, end: {line: 34, character: 20}}}}
      - {displayName: toll, kind: function, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 73, character: 50}, end: {line: 73, character: 54}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: toll, kind: function, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 73, character: 50}, end: {line: 73, character: 54}}}}
        expectedDeclaration: {displayName: toll, kind: function, location: {uri: "benchmark://source/harbour/src/lib.rs", range: {start: {line: 6, character: 7}, end: {line: 6, character: 11}}}}
    verification: {method: rename_and_run, notes: "Called where a macro is defined."}
  - id: method-as-a-macro-argument
    declaration: {displayName: hands, kind: method, location: {uri: "benchmark://source/harbour/src/cargo.rs", range: {start: {line: 17, character: 11}, end: {line: 17, character: 16}}}}
    expectedUsages:
      - {displayName: hands, kind: method, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 72, character: 30}, end: {line: 72, character: 35}}}}
      - {displayName: hands, kind: method, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 72, character: 79}, end: {line: 72, character: 84}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: hands, kind: method, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 72, character: 30}, end: {line: 72, character: 35}}}}
        expectedDeclaration: {displayName: hands, kind: method, location: {uri: "benchmark://source/harbour/src/cargo.rs", range: {start: {line: 17, character: 11}, end: {line: 17, character: 16}}}}
    verification: {method: rename_and_run, notes: "The macro puts the name after a dot."}
  - id: function-that-a-macro-declares
    declaration: {displayName: horn, kind: function, location: {uri: "benchmark://source/harbour/src/lib.rs", range: {start: {line: 22, character: 8}, end: {line: 22, character: 12}}}}
    expectedUsages:
      - {displayName: horn, kind: function, location: {uri: "benchmark://source/harbour/src/lib.rs", range: {start: {line: 30, character: 4}, end: {line: 30, character: 8}}}}
      - {displayName: horn, kind: function, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 81, character: 39}, end: {line: 81, character: 43}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: horn, kind: function, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 81, character: 39}, end: {line: 81, character: 43}}}}
        expectedDeclaration: {displayName: horn, kind: function, location: {uri: "benchmark://source/harbour/src/lib.rs", range: {start: {line: 22, character: 8}, end: {line: 22, character: 12}}}}
    verification: {method: rename_and_run, notes: "Its name is the macro's argument."}
  - id: field-that-a-macro-declares
    declaration: {displayName: arrivals, kind: field, location: {uri: "benchmark://source/harbour/src/lib.rs", range: {start: {line: 25, character: 16}, end: {line: 25, character: 24}}}}
    expectedUsages:
      - {displayName: arrivals, kind: field, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 81, character: 20}, end: {line: 81, character: 28}}}}
      - {displayName: arrivals, kind: field, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 82, character: 29}, end: {line: 82, character: 37}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: arrivals, kind: field, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 82, character: 29}, end: {line: 82, character: 37}}}}
        expectedDeclaration: {displayName: arrivals, kind: field, location: {uri: "benchmark://source/harbour/src/lib.rs", range: {start: {line: 25, character: 16}, end: {line: 25, character: 24}}}}
    verification: {method: rename_and_run, notes: "The macro generates the struct."}
  - id: macro-across-crates
    declaration: {displayName: dues, kind: function, location: {uri: "benchmark://source/harbour/src/macros.rs", range: {start: {line: 32, character: 13}, end: {line: 32, character: 17}}}}
    expectedUsages:
      - {displayName: dues, kind: function, location: {uri: "benchmark://source/harbour/src/macros.rs", range: {start: {line: 41, character: 16}, end: {line: 41, character: 20}}}}
      - {displayName: dues, kind: function, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 73, character: 31}, end: {line: 73, character: 35}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: dues, kind: function, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 73, character: 31}, end: {line: 73, character: 35}}}}
        expectedDeclaration: {displayName: dues, kind: function, location: {uri: "benchmark://source/harbour/src/macros.rs", range: {start: {line: 32, character: 13}, end: {line: 32, character: 17}}}}
    verification: {method: rename_and_run, notes: "Used by path, and inside another macro."}
  - id: function-behind-a-feature
    declaration: {displayName: beacon, kind: function, location: {uri: "benchmark://source/harbour/src/lib.rs", range: {start: {line: 10, character: 7}, end: {line: 10, character: 13}}}}
    expectedUsages:
      - {displayName: beacon, kind: function, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 9, character: 13}, end: {line: 9, character: 19}}}}
      - {displayName: beacon, kind: function, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 14, character: 13}, end: {line: 14, character: 19}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: beacon, kind: function, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 14, character: 13}, end: {line: 14, character: 19}}}}
        expectedDeclaration: {displayName: beacon, kind: function, location: {uri: "benchmark://source/harbour/src/lib.rs", range: {start: {line: 10, character: 7}, end: {line: 10, character: 13}}}}
    verification: {method: rename_and_run, notes: "Used under a feature that is off, and under its negation."}
  - id: constant-in-tests-and-on-another-platform
    declaration: {displayName: BERTHS, kind: constant, location: {uri: "benchmark://source/harbour/src/lib.rs", range: {start: {line: 4, character: 10}, end: {line: 4, character: 16}}}}
    expectedUsages:
      - {displayName: BERTHS, kind: constant, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 18, character: 30}, end: {line: 18, character: 36}}}}
      - {displayName: BERTHS, kind: constant, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 24, character: 25}, end: {line: 24, character: 31}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: BERTHS, kind: constant, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 24, character: 25}, end: {line: 24, character: 31}}}}
        expectedDeclaration: {displayName: BERTHS, kind: constant, location: {uri: "benchmark://source/harbour/src/lib.rs", range: {start: {line: 4, character: 10}, end: {line: 4, character: 16}}}}
    verification: {method: rename_and_run, notes: "Used under cfg(test) and cfg(windows)."}
  - id: associated-type
    declaration: {displayName: Unit, kind: type, location: {uri: "benchmark://source/harbour/src/cargo.rs", range: {start: {line: 56, character: 9}, end: {line: 56, character: 13}}}}
    expectedUsages:
      - {displayName: Unit, kind: type, location: {uri: "benchmark://source/harbour/src/cargo.rs", range: {start: {line: 58, character: 30}, end: {line: 58, character: 34}}}}
      - {displayName: Unit, kind: type, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 32, character: 18}, end: {line: 32, character: 22}}}}
      - {displayName: Unit, kind: type, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 33, character: 16}, end: {line: 33, character: 20}}}}
      - {displayName: Unit, kind: type, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 34, character: 27}, end: {line: 34, character: 31}}}}
    allowedExtraUsages:
      - {displayName: Unit, kind: type, location: {uri: "benchmark://source/harbour/src/cargo.rs", range: {start: {line: 62, character: 9}, end: {line: 62, character: 13}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Unit, kind: type, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 32, character: 18}, end: {line: 32, character: 22}}}}
        expectedDeclaration: {displayName: Unit, kind: type, location: {uri: "benchmark://source/harbour/src/cargo.rs", range: {start: {line: 56, character: 9}, end: {line: 56, character: 13}}}}
    verification: {method: rename_and_run, notes: "In a bound, a projection and a qualified path. Its definitions may be listed."}
  - id: associated-constant-in-a-pattern
    declaration: {displayName: SKELETON, kind: constant, location: {uri: "benchmark://source/harbour/src/cargo.rs", range: {start: {line: 11, character: 14}, end: {line: 11, character: 22}}}}
    expectedUsages:
      - {displayName: SKELETON, kind: constant, location: {uri: "benchmark://source/harbour/src/cargo.rs", range: {start: {line: 14, character: 43}, end: {line: 14, character: 51}}}}
      - {displayName: SKELETON, kind: constant, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 38, character: 25}, end: {line: 38, character: 33}}}}
      - {displayName: SKELETON, kind: constant, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 41, character: 27}, end: {line: 41, character: 35}}}}
      - {displayName: SKELETON, kind: constant, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 42, character: 33}, end: {line: 42, character: 41}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: SKELETON, kind: constant, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 41, character: 27}, end: {line: 41, character: 35}}}}
        expectedDeclaration: {displayName: SKELETON, kind: constant, location: {uri: "benchmark://source/harbour/src/cargo.rs", range: {start: {line: 11, character: 14}, end: {line: 11, character: 22}}}}
    verification: {method: rename_and_run, notes: "Also as the end of a range and as a generic argument."}
  - id: variant-through-an-alias
    declaration: {displayName: Buoy, kind: constant, location: {uri: "benchmark://source/harbour/src/cargo.rs", range: {start: {line: 32, character: 4}, end: {line: 32, character: 8}}}}
    expectedUsages:
      - {displayName: Buoy, kind: constant, location: {uri: "benchmark://source/harbour/src/cargo.rs", range: {start: {line: 40, character: 50}, end: {line: 40, character: 54}}}}
      - {displayName: Buoy, kind: constant, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 55, character: 8}, end: {line: 55, character: 12}}}}
      - {displayName: Buoy, kind: constant, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 55, character: 38}, end: {line: 55, character: 42}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Buoy, kind: constant, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 55, character: 38}, end: {line: 55, character: 42}}}}
        expectedDeclaration: {displayName: Buoy, kind: constant, location: {uri: "benchmark://source/harbour/src/cargo.rs", range: {start: {line: 32, character: 4}, end: {line: 32, character: 8}}}}
    verification: {method: rename_and_run, notes: "Through Self, a type alias and a glob import."}
  - id: trait-method-beside-an-inherent-one
    declaration: {displayName: flag, kind: method, location: {uri: "benchmark://source/harbour/src/cargo.rs", range: {start: {line: 48, character: 7}, end: {line: 48, character: 11}}}}
    expectedUsages:
      - {displayName: flag, kind: method, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 48, character: 10}, end: {line: 48, character: 14}}}}
      - {displayName: flag, kind: method, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 74, character: 47}, end: {line: 74, character: 51}}}}
      - {displayName: flag, kind: method, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 75, character: 23}, end: {line: 75, character: 27}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: flag, kind: method, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 48, character: 10}, end: {line: 48, character: 14}}}}
        expectedDeclaration: {displayName: flag, kind: method, location: {uri: "benchmark://source/harbour/src/cargo.rs", range: {start: {line: 48, character: 7}, end: {line: 48, character: 11}}}}
    verification: {method: rename_and_run, notes: "A blanket implementation, which the inherent method hides."}
  - id: method-through-deref
    declaration: {displayName: bunks, kind: method, location: {uri: "benchmark://source/harbour/src/cargo.rs", range: {start: {line: 21, character: 11}, end: {line: 21, character: 16}}}}
    expectedUsages:
      - {displayName: bunks, kind: method, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 78, character: 49}, end: {line: 78, character: 54}}}}
      - {displayName: bunks, kind: method, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 79, character: 40}, end: {line: 79, character: 45}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: bunks, kind: method, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 78, character: 49}, end: {line: 78, character: 54}}}}
        expectedDeclaration: {displayName: bunks, kind: method, location: {uri: "benchmark://source/harbour/src/cargo.rs", range: {start: {line: 21, character: 11}, end: {line: 21, character: 16}}}}
    verification: {method: rename_and_run, notes: "Through a generic wrapper, and in a closure."}
  - id: function-in-an-included-file
    declaration: {displayName: tide, kind: function, location: {uri: "benchmark://source/harbour/src/lib.rs", range: {start: {line: 14, character: 7}, end: {line: 14, character: 11}}}}
    expectedUsages:
      - {displayName: tide, kind: function, location: {uri: "benchmark://source/pilot/tables/tides.rs", range: {start: {line: 1, character: 13}, end: {line: 1, character: 17}}}}
      - {displayName: tide, kind: function, location: {uri: "benchmark://source/pilot/tables/charts.rs", range: {start: {line: 1, character: 13}, end: {line: 1, character: 17}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: tide, kind: function, location: {uri: "benchmark://source/pilot/tables/tides.rs", range: {start: {line: 1, character: 13}, end: {line: 1, character: 17}}}}
        expectedDeclaration: {displayName: tide, kind: function, location: {uri: "benchmark://source/harbour/src/lib.rs", range: {start: {line: 14, character: 7}, end: {line: 14, character: 11}}}}
    verification: {method: rename_and_run, notes: "Used in files that include! and a path attribute bring in."}
  - id: local-beside-a-macros-own
    declaration: {displayName: knots, kind: variable, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 60, character: 8}, end: {line: 60, character: 13}}}}
    expectedUsages:
      - {displayName: knots, kind: variable, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 67, character: 43}, end: {line: 67, character: 48}}}}
      - {displayName: knots, kind: variable, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 67, character: 55}, end: {line: 67, character: 60}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: knots, kind: variable, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 67, character: 43}, end: {line: 67, character: 48}}}}
        expectedDeclaration: {displayName: knots, kind: variable, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 60, character: 8}, end: {line: 60, character: 13}}}}
    verification: {method: rename_and_run, notes: "Hygiene keeps it from the macro's variable of the same name."}
  - id: function-that-a-macro-uses-twice
    declaration: {displayName: draught, kind: function, location: {uri: "benchmark://source/harbour/src/lib.rs", range: {start: {line: 18, character: 7}, end: {line: 18, character: 14}}}}
    expectedUsages:
      - {displayName: draught, kind: function, location: {uri: "benchmark://source/harbour/src/lib.rs", range: {start: {line: 27, character: 17}, end: {line: 27, character: 24}}}}
      - {displayName: draught, kind: function, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 83, character: 55}, end: {line: 83, character: 62}}}}
    allowedExtraUsages:
      - {displayName: draught, kind: function, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 83, character: 37}, end: {line: 83, character: 44}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: draught, kind: function, location: {uri: "benchmark://source/pilot/src/main.rs", range: {start: {line: 83, character: 55}, end: {line: 83, character: 62}}}}
        expectedDeclaration: {displayName: draught, kind: function, location: {uri: "benchmark://source/harbour/src/lib.rs", range: {start: {line: 18, character: 7}, end: {line: 18, character: 14}}}}
    verification: {method: rename_and_run, notes: "One argument names both a function and a field, so the field's reads may be listed."}
