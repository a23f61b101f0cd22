# Model-labelled, and checked by renaming and running: benchmarks/usages_labels.py.
schemaVersion: 2
language: rust
source: {kind: fixture, path: fixtures/rust}
corpus: {partition: development, selection: analyzer_informed}
groundTruth: {status: legacy_unattributed, reviewers: []}
referencePolicy: bindings_optional
positionEncoding: utf-16
cases:
  - id: rust-function-imported-and-aliased
    declaration: {displayName: celsius, kind: function, location: {uri: "benchmark://source/src/units.rs", range: {start: {line: 11, character: 7}, end: {line: 11, character: 14}}}}
    expectedUsages:
      - {displayName: celsius, kind: function, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 20, character: 18}, end: {line: 20, character: 25}}}}
      - {displayName: celsius, kind: function, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 20, character: 51}, end: {line: 20, character: 58}}}}
    allowedExtraUsages:
      - {displayName: celsius, kind: function, location: {uri: "benchmark://source/src/prelude.rs", range: {start: {line: 1, character: 4}, end: {line: 1, character: 11}}}}
      - {displayName: celsius, kind: function, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 6, character: 14}, end: {line: 6, character: 21}}}}
      - {displayName: celsius, kind: function, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 7, character: 11}, end: {line: 7, character: 18}}}}
      - {displayName: metric, kind: function, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 7, character: 22}, end: {line: 7, character: 28}}}}
      - {displayName: metric, kind: function, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 20, character: 32}, end: {line: 20, character: 38}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: celsius, kind: function, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 20, character: 18}, end: {line: 20, character: 25}}}}
        expectedDeclaration: {displayName: celsius, kind: function, location: {uri: "benchmark://source/src/units.rs", range: {start: {line: 11, character: 7}, end: {line: 11, character: 14}}}}
    verification: {method: rename_and_run, notes: "A re-export over several lines, and a use under another name."}
  - id: rust-same-name-in-another-module
    declaration: {displayName: parse, kind: function, location: {uri: "benchmark://source/src/units.rs", range: {start: {line: 17, character: 7}, end: {line: 17, character: 12}}}}
    expectedUsages:
      - {displayName: parse, kind: function, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 21, character: 24}, end: {line: 21, character: 29}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: parse, kind: function, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 21, character: 24}, end: {line: 21, character: 29}}}}
        expectedDeclaration: {displayName: parse, kind: function, location: {uri: "benchmark://source/src/units.rs", range: {start: {line: 17, character: 7}, end: {line: 17, character: 12}}}}
    verification: {method: rename_and_run, notes: "Two modules each have parse."}
  - id: rust-constant-beside-an-associated-one
    declaration: {displayName: MAX, kind: constant, location: {uri: "benchmark://source/src/units.rs", range: {start: {line: 0, character: 10}, end: {line: 0, character: 13}}}}
    expectedUsages:
      - {displayName: MAX, kind: constant, location: {uri: "benchmark://source/src/units.rs", range: {start: {line: 14, character: 16}, end: {line: 14, character: 19}}}}
      - {displayName: MAX, kind: constant, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 18, character: 37}, end: {line: 18, character: 40}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: MAX, kind: constant, location: {uri: "benchmark://source/src/units.rs", range: {start: {line: 14, character: 16}, end: {line: 14, character: 19}}}}
        expectedDeclaration: {displayName: MAX, kind: constant, location: {uri: "benchmark://source/src/units.rs", range: {start: {line: 0, character: 10}, end: {line: 0, character: 13}}}}
    verification: {method: rename_and_run, notes: "A type has a constant of the same name."}
  - id: rust-binding-shadowed-by-let
    declaration: {displayName: degrees, kind: variable, location: {uri: "benchmark://source/src/units.rs", range: {start: {line: 12, character: 8}, end: {line: 12, character: 15}}}}
    expectedUsages:
      - {displayName: degrees, kind: variable, location: {uri: "benchmark://source/src/units.rs", range: {start: {line: 13, character: 18}, end: {line: 13, character: 25}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: degrees, kind: variable, location: {uri: "benchmark://source/src/units.rs", range: {start: {line: 13, character: 18}, end: {line: 13, character: 25}}}}
        expectedDeclaration: {displayName: degrees, kind: variable, location: {uri: "benchmark://source/src/units.rs", range: {start: {line: 12, character: 8}, end: {line: 12, character: 15}}}}
    verification: {method: rename_and_run, notes: "The second let starts a new variable."}
  - id: rust-same-named-method-on-oven
    declaration: {displayName: heat, kind: method, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 17, character: 11}, end: {line: 17, character: 15}}}}
    expectedUsages:
      - {displayName: heat, kind: method, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 12, character: 9}, end: {line: 12, character: 13}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: heat, kind: method, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 12, character: 9}, end: {line: 12, character: 13}}}}
        expectedDeclaration: {displayName: heat, kind: method, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 17, character: 11}, end: {line: 17, character: 15}}}}
    verification: {method: rename_and_run, notes: "Oven and Kettle both have heat."}
  - id: rust-same-named-method-on-kettle
    declaration: {displayName: heat, kind: method, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 43, character: 11}, end: {line: 43, character: 15}}}}
    expectedUsages:
      - {displayName: heat, kind: method, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 14, character: 11}, end: {line: 14, character: 15}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: heat, kind: method, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 14, character: 11}, end: {line: 14, character: 15}}}}
        expectedDeclaration: {displayName: heat, kind: method, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 43, character: 11}, end: {line: 43, character: 15}}}}
    verification: {method: rename_and_run, notes: "Oven and Kettle both have heat."}
  - id: rust-same-named-field
    declaration: {displayName: degrees, kind: field, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 9, character: 8}, end: {line: 9, character: 15}}}}
    expectedUsages:
      - {displayName: degrees, kind: field, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 14, character: 15}, end: {line: 14, character: 22}}}}
      - {displayName: degrees, kind: field, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 18, character: 13}, end: {line: 18, character: 20}}}}
      - {displayName: degrees, kind: field, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 15, character: 15}, end: {line: 15, character: 22}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: degrees, kind: field, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 18, character: 13}, end: {line: 18, character: 20}}}}
        expectedDeclaration: {displayName: degrees, kind: field, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 9, character: 8}, end: {line: 9, character: 15}}}}
    verification: {method: rename_and_run, notes: "Named in a literal and in a pattern."}
  - id: rust-associated-function
    declaration: {displayName: new, kind: function, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 13, character: 11}, end: {line: 13, character: 14}}}}
    expectedUsages:
      - {displayName: new, kind: function, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 11, character: 25}, end: {line: 11, character: 28}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: new, kind: function, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 11, character: 25}, end: {line: 11, character: 28}}}}
        expectedDeclaration: {displayName: new, kind: function, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 13, character: 11}, end: {line: 13, character: 14}}}}
    verification: {method: rename_and_run, notes: "Oven and Kettle both have new."}
  - id: rust-trait-in-bounds-and-impls
    declaration: {displayName: Timed, kind: interface, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 0, character: 10}, end: {line: 0, character: 15}}}}
    expectedUsages:
      - {displayName: Timed, kind: interface, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 26, character: 5}, end: {line: 26, character: 10}}}}
      - {displayName: Timed, kind: interface, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 56, character: 15}, end: {line: 56, character: 20}}}}
      - {displayName: Timed, kind: interface, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 17, character: 39}, end: {line: 17, character: 44}}}}
    allowedExtraUsages:
      - {displayName: Timed, kind: interface, location: {uri: "benchmark://source/src/prelude.rs", range: {start: {line: 4, character: 24}, end: {line: 4, character: 29}}}}
      - {displayName: Timed, kind: interface, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 6, character: 29}, end: {line: 6, character: 34}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Timed, kind: interface, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 26, character: 5}, end: {line: 26, character: 10}}}}
        expectedDeclaration: {displayName: Timed, kind: interface, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 0, character: 10}, end: {line: 0, character: 15}}}}
    verification: {method: rename_and_run, notes: "The trait reaches its user through a re-export."}
  - id: rust-trait-method
    declaration: {displayName: minutes, kind: method, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 1, character: 7}, end: {line: 1, character: 14}}}}
    expectedUsages:
      - {displayName: minutes, kind: method, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 57, character: 11}, end: {line: 57, character: 18}}}}
    allowedExtraUsages:
      - {displayName: minutes, kind: method, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 27, character: 7}, end: {line: 27, character: 14}}}}
    usageLookups:
      - operation: declaration
        compatibleOperations: [definition]
        usage: {displayName: minutes, kind: method, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 57, character: 11}, end: {line: 57, character: 18}}}}
        expectedDeclaration: {displayName: minutes, kind: method, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 1, character: 7}, end: {line: 1, character: 14}}}}
        allowedExtraTargets:
          - {displayName: minutes, kind: method, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 27, character: 7}, end: {line: 27, character: 14}}}}
    verification: {method: rename_and_run, notes: "The implementation is allowed, and a call through the trait is required."}
  - id: rust-inherent-method-beside-a-trait
    declaration: {displayName: label, kind: method, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 21, character: 11}, end: {line: 21, character: 16}}}}
    expectedUsages:
      - {displayName: label, kind: method, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 17, character: 30}, end: {line: 17, character: 35}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: label, kind: method, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 17, character: 30}, end: {line: 17, character: 35}}}}
        expectedDeclaration: {displayName: label, kind: method, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 21, character: 11}, end: {line: 21, character: 16}}}}
    verification: {method: rename_and_run, notes: "The inherent method wins over the trait's."}
  - id: rust-generic-function
    declaration: {displayName: first, kind: function, location: {uri: "benchmark://source/src/units.rs", range: {start: {line: 21, character: 7}, end: {line: 21, character: 12}}}}
    expectedUsages:
      - {displayName: first, kind: function, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 22, character: 25}, end: {line: 22, character: 30}}}}
      - {displayName: first, kind: function, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 22, character: 48}, end: {line: 22, character: 53}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: first, kind: function, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 22, character: 25}, end: {line: 22, character: 30}}}}
        expectedDeclaration: {displayName: first, kind: function, location: {uri: "benchmark://source/src/units.rs", range: {start: {line: 21, character: 7}, end: {line: 21, character: 12}}}}
    verification: {method: rename_and_run, notes: "With inferred arguments and with a turbofish."}
  - id: rust-name-in-strings-and-comments
    declaration: {displayName: recipe, kind: function, location: {uri: "benchmark://source/src/words.rs", range: {start: {line: 5, character: 7}, end: {line: 5, character: 13}}}}
    expectedUsages:
      - {displayName: recipe, kind: function, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 29, character: 16}, end: {line: 29, character: 22}}}}
      - {displayName: recipe, kind: function, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 30, character: 39}, end: {line: 30, character: 45}}}}
    allowedExtraUsages:
      - {displayName: recipe, kind: function, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 8, character: 21}, end: {line: 8, character: 27}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: recipe, kind: function, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 29, character: 16}, end: {line: 29, character: 22}}}}
        expectedDeclaration: {displayName: recipe, kind: function, location: {uri: "benchmark://source/src/words.rs", range: {start: {line: 5, character: 7}, end: {line: 5, character: 13}}}}
    verification: {method: rename_and_run, notes: "Only the calls count, one of them inside a macro."}
  - id: rust-after-characters-outside-the-basic-plane
    declaration: {displayName: garnish, kind: function, location: {uri: "benchmark://source/src/words.rs", range: {start: {line: 9, character: 7}, end: {line: 9, character: 14}}}}
    expectedUsages:
      - {displayName: garnish, kind: function, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 31, character: 35}, end: {line: 31, character: 42}}}}
      - {displayName: garnish, kind: function, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 31, character: 56}, end: {line: 31, character: 63}}}}
    allowedExtraUsages:
      - {displayName: garnish, kind: function, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 8, character: 12}, end: {line: 8, character: 19}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: garnish, kind: function, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 31, character: 35}, end: {line: 31, character: 42}}}}
        expectedDeclaration: {displayName: garnish, kind: function, location: {uri: "benchmark://source/src/words.rs", range: {start: {line: 9, character: 7}, end: {line: 9, character: 14}}}}
    verification: {method: rename_and_run, notes: "Emoji precede the name on its line."}
  - id: rust-variable-captured-by-a-format-string
    declaration: {displayName: guests, kind: variable, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 25, character: 8}, end: {line: 25, character: 14}}}}
    expectedUsages:
      - {displayName: guests, kind: variable, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 26, character: 23}, end: {line: 26, character: 29}}}}
      - {displayName: guests, kind: variable, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 26, character: 39}, end: {line: 26, character: 45}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: guests, kind: variable, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 26, character: 39}, end: {line: 26, character: 45}}}}
        expectedDeclaration: {displayName: guests, kind: variable, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 25, character: 8}, end: {line: 25, character: 14}}}}
    verification: {method: rename_and_run, notes: "Here a name inside a string is a usage."}
  - id: rust-enum-variant
    declaration: {displayName: "Off", kind: constant, location: {uri: "benchmark://source/src/units.rs", range: {start: {line: 3, character: 4}, end: {line: 3, character: 7}}}}
    expectedUsages:
      - {displayName: "Off", kind: constant, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 24, character: 24}, end: {line: 24, character: 27}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: "Off", kind: constant, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 24, character: 24}, end: {line: 24, character: 27}}}}
        expectedDeclaration: {displayName: "Off", kind: constant, location: {uri: "benchmark://source/src/units.rs", range: {start: {line: 3, character: 4}, end: {line: 3, character: 7}}}}
    verification: {method: rename_and_run, notes: "Two enums have a variant Off."}
  - id: rust-unused-function
    declaration: {displayName: empty, kind: function, location: {uri: "benchmark://source/src/units.rs", range: {start: {line: 26, character: 7}, end: {line: 26, character: 12}}}}
    expectedUsages: []
    verification: {method: rename_and_run, notes: "Its name occurs only as a method and in text."}
  - id: rust-type-of-an-inferred-variable
    declaration: {displayName: Kettle, kind: class, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 32, character: 11}, end: {line: 32, character: 17}}}}
    expectedUsages:
      - {displayName: Kettle, kind: class, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 36, character: 5}, end: {line: 36, character: 11}}}}
      - {displayName: Kettle, kind: class, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 39, character: 20}, end: {line: 39, character: 26}}}}
      - {displayName: Kettle, kind: class, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 40, character: 8}, end: {line: 40, character: 14}}}}
      - {displayName: Kettle, kind: class, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 44, character: 23}, end: {line: 44, character: 29}}}}
      - {displayName: Kettle, kind: class, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 13, character: 21}, end: {line: 13, character: 27}}}}
    allowedExtraUsages:
      - {displayName: Kettle, kind: class, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 5, character: 14}, end: {line: 5, character: 20}}}}
    typeLookups:
      - expression: {displayName: kettle, kind: variable, location: {uri: "benchmark://source/src/main.rs", range: {start: {line: 16, character: 30}, end: {line: 16, character: 36}}}}
        expectedType: {displayName: Kettle, kind: class, location: {uri: "benchmark://source/src/devices.rs", range: {start: {line: 32, character: 11}, end: {line: 32, character: 17}}}}
    verification: {method: rename_and_run, notes: "The variable has no written type."}
