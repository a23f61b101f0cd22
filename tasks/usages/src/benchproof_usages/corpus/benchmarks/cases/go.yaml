# Model-labelled, and checked by renaming and running: benchmarks/usages_labels.py.
schemaVersion: 2
language: go
source: {kind: fixture, path: fixtures/go}
corpus: {partition: development, selection: analyzer_informed}
groundTruth: {status: legacy_unattributed, reviewers: []}
referencePolicy: bindings_optional
positionEncoding: utf-8
cases:
  - id: go-function-through-an-aliased-import
    declaration: {displayName: Litres, kind: function, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 34, character: 5}, end: {line: 34, character: 11}}}}
    expectedUsages:
      - {displayName: Litres, kind: function, location: {uri: "benchmark://source/main.go", range: {start: {line: 10, character: 15}, end: {line: 10, character: 21}}}}
      - {displayName: Litres, kind: function, location: {uri: "benchmark://source/main.go", range: {start: {line: 14, character: 15}, end: {line: 14, character: 21}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Litres, kind: function, location: {uri: "benchmark://source/main.go", range: {start: {line: 10, character: 15}, end: {line: 10, character: 21}}}}
        expectedDeclaration: {displayName: Litres, kind: function, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 34, character: 5}, end: {line: 34, character: 11}}}}
    verification: {method: rename_and_run, notes: "The package is imported under another name."}
  - id: go-same-name-in-another-package
    declaration: {displayName: New, kind: function, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 10, character: 5}, end: {line: 10, character: 8}}}}
    expectedUsages:
      - {displayName: New, kind: function, location: {uri: "benchmark://source/main.go", range: {start: {line: 9, character: 13}, end: {line: 9, character: 16}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: New, kind: function, location: {uri: "benchmark://source/main.go", range: {start: {line: 9, character: 13}, end: {line: 9, character: 16}}}}
        expectedDeclaration: {displayName: New, kind: function, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 10, character: 5}, end: {line: 10, character: 8}}}}
    verification: {method: rename_and_run, notes: "Two packages each have New."}
  - id: go-constant-shadowed-by-a-local
    declaration: {displayName: Limit, kind: constant, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 2, character: 6}, end: {line: 2, character: 11}}}}
    expectedUsages:
      - {displayName: Limit, kind: constant, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 15, character: 31}, end: {line: 15, character: 36}}}}
      - {displayName: Limit, kind: constant, location: {uri: "benchmark://source/main.go", range: {start: {line: 12, character: 16}, end: {line: 12, character: 21}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Limit, kind: constant, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 15, character: 31}, end: {line: 15, character: 36}}}}
        expectedDeclaration: {displayName: Limit, kind: constant, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 2, character: 6}, end: {line: 2, character: 11}}}}
    verification: {method: rename_and_run, notes: "A short declaration hides the constant."}
  - id: go-variable-redeclared-in-a-block
    declaration: {displayName: total, kind: variable, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 35, character: 1}, end: {line: 35, character: 6}}}}
    expectedUsages:
      - {displayName: total, kind: variable, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 36, character: 4}, end: {line: 36, character: 9}}}}
      - {displayName: total, kind: variable, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 40, character: 8}, end: {line: 40, character: 13}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: total, kind: variable, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 40, character: 8}, end: {line: 40, character: 13}}}}
        expectedDeclaration: {displayName: total, kind: variable, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 35, character: 1}, end: {line: 35, character: 6}}}}
    verification: {method: rename_and_run, notes: "The block's total is another variable."}
  - id: go-same-named-method-on-tank
    declaration: {displayName: Fill, kind: method, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 14, character: 15}, end: {line: 14, character: 19}}}}
    expectedUsages:
      - {displayName: Fill, kind: method, location: {uri: "benchmark://source/main.go", range: {start: {line: 10, character: 6}, end: {line: 10, character: 10}}}}
      - {displayName: Fill, kind: method, location: {uri: "benchmark://source/main.go", range: {start: {line: 12, character: 7}, end: {line: 12, character: 11}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Fill, kind: method, location: {uri: "benchmark://source/main.go", range: {start: {line: 10, character: 6}, end: {line: 10, character: 10}}}}
        expectedDeclaration: {displayName: Fill, kind: method, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 14, character: 15}, end: {line: 14, character: 19}}}}
    verification: {method: rename_and_run, notes: "Tank and Pipe both have Fill."}
  - id: go-same-named-method-on-pipe
    declaration: {displayName: Fill, kind: method, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 22, character: 15}, end: {line: 22, character: 19}}}}
    expectedUsages:
      - {displayName: Fill, kind: method, location: {uri: "benchmark://source/main.go", range: {start: {line: 14, character: 6}, end: {line: 14, character: 10}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Fill, kind: method, location: {uri: "benchmark://source/main.go", range: {start: {line: 14, character: 6}, end: {line: 14, character: 10}}}}
        expectedDeclaration: {displayName: Fill, kind: method, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 22, character: 15}, end: {line: 22, character: 19}}}}
    verification: {method: rename_and_run, notes: "Tank and Pipe both have Fill."}
  - id: go-same-named-field
    declaration: {displayName: Level, kind: field, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 5, character: 1}, end: {line: 5, character: 6}}}}
    expectedUsages:
      - {displayName: Level, kind: field, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 11, character: 14}, end: {line: 11, character: 19}}}}
      - {displayName: Level, kind: field, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 15, character: 3}, end: {line: 15, character: 8}}}}
      - {displayName: Level, kind: field, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 15, character: 17}, end: {line: 15, character: 22}}}}
      - {displayName: Level, kind: field, location: {uri: "benchmark://source/main.go", range: {start: {line: 15, character: 14}, end: {line: 15, character: 19}}}}
      - {displayName: Level, kind: field, location: {uri: "benchmark://source/main.go", range: {start: {line: 15, character: 27}, end: {line: 15, character: 32}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Level, kind: field, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 15, character: 3}, end: {line: 15, character: 8}}}}
        expectedDeclaration: {displayName: Level, kind: field, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 5, character: 1}, end: {line: 5, character: 6}}}}
    verification: {method: rename_and_run, notes: "Tank and Pipe both have Level, also as a key in literals."}
  - id: go-promoted-field
    declaration: {displayName: Serial, kind: field, location: {uri: "benchmark://source/meter/meter.go", range: {start: {line: 11, character: 1}, end: {line: 11, character: 7}}}}
    expectedUsages:
      - {displayName: Serial, kind: field, location: {uri: "benchmark://source/meter/meter.go", range: {start: {line: 15, character: 19}, end: {line: 15, character: 25}}}}
      - {displayName: Serial, kind: field, location: {uri: "benchmark://source/meter/meter.go", range: {start: {line: 39, character: 19}, end: {line: 39, character: 25}}}}
      - {displayName: Serial, kind: field, location: {uri: "benchmark://source/main.go", range: {start: {line: 20, character: 15}, end: {line: 20, character: 21}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Serial, kind: field, location: {uri: "benchmark://source/main.go", range: {start: {line: 20, character: 15}, end: {line: 20, character: 21}}}}
        expectedDeclaration: {displayName: Serial, kind: field, location: {uri: "benchmark://source/meter/meter.go", range: {start: {line: 11, character: 1}, end: {line: 11, character: 7}}}}
    verification: {method: rename_and_run, notes: "Reached through an embedded struct."}
  - id: go-type-with-an-alias
    declaration: {displayName: Tank, kind: type, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 4, character: 5}, end: {line: 4, character: 9}}}}
    expectedUsages:
      - {displayName: Tank, kind: type, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 8, character: 15}, end: {line: 8, character: 19}}}}
      - {displayName: Tank, kind: type, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 10, character: 12}, end: {line: 10, character: 16}}}}
      - {displayName: Tank, kind: type, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 11, character: 9}, end: {line: 11, character: 13}}}}
      - {displayName: Tank, kind: type, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 14, character: 9}, end: {line: 14, character: 13}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Tank, kind: type, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 8, character: 15}, end: {line: 8, character: 19}}}}
        expectedDeclaration: {displayName: Tank, kind: type, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 4, character: 5}, end: {line: 4, character: 9}}}}
    verification: {method: rename_and_run, notes: "The alias's declaration uses the type, and the alias's uses do not."}
  - id: go-interface-method
    declaration: {displayName: Read, kind: method, location: {uri: "benchmark://source/meter/meter.go", range: {start: {line: 3, character: 1}, end: {line: 3, character: 5}}}}
    expectedUsages:
      - {displayName: Read, kind: method, location: {uri: "benchmark://source/meter/meter.go", range: {start: {line: 43, character: 18}, end: {line: 43, character: 22}}}}
    allowedExtraUsages:
      - {displayName: Read, kind: method, location: {uri: "benchmark://source/meter/meter.go", range: {start: {line: 22, character: 15}, end: {line: 22, character: 19}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Read, kind: method, location: {uri: "benchmark://source/meter/meter.go", range: {start: {line: 43, character: 18}, end: {line: 43, character: 22}}}}
        expectedDeclaration: {displayName: Read, kind: method, location: {uri: "benchmark://source/meter/meter.go", range: {start: {line: 3, character: 1}, end: {line: 3, character: 5}}}}
    verification: {method: rename_and_run, notes: "The implementation is allowed, and a call through the interface is required."}
  - id: go-promoted-method-and-method-value
    declaration: {displayName: Name, kind: method, location: {uri: "benchmark://source/meter/meter.go", range: {start: {line: 14, character: 14}, end: {line: 14, character: 18}}}}
    expectedUsages:
      - {displayName: Name, kind: method, location: {uri: "benchmark://source/main.go", range: {start: {line: 19, character: 15}, end: {line: 19, character: 19}}}}
      - {displayName: Name, kind: method, location: {uri: "benchmark://source/main.go", range: {start: {line: 20, character: 29}, end: {line: 20, character: 33}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Name, kind: method, location: {uri: "benchmark://source/main.go", range: {start: {line: 20, character: 29}, end: {line: 20, character: 33}}}}
        expectedDeclaration: {displayName: Name, kind: method, location: {uri: "benchmark://source/meter/meter.go", range: {start: {line: 14, character: 14}, end: {line: 14, character: 18}}}}
    verification: {method: rename_and_run, notes: "Called through embedding, and taken as a value."}
  - id: go-generic-function
    declaration: {displayName: First, kind: function, location: {uri: "benchmark://source/text/text.go", range: {start: {line: 2, character: 5}, end: {line: 2, character: 10}}}}
    expectedUsages:
      - {displayName: First, kind: function, location: {uri: "benchmark://source/main.go", range: {start: {line: 23, character: 14}, end: {line: 23, character: 19}}}}
      - {displayName: First, kind: function, location: {uri: "benchmark://source/main.go", range: {start: {line: 23, character: 36}, end: {line: 23, character: 41}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: First, kind: function, location: {uri: "benchmark://source/main.go", range: {start: {line: 23, character: 14}, end: {line: 23, character: 19}}}}
        expectedDeclaration: {displayName: First, kind: function, location: {uri: "benchmark://source/text/text.go", range: {start: {line: 2, character: 5}, end: {line: 2, character: 10}}}}
    verification: {method: rename_and_run, notes: "With inferred and with explicit type arguments."}
  - id: go-name-in-strings-and-comments
    declaration: {displayName: Alarm, kind: function, location: {uri: "benchmark://source/text/text.go", range: {start: {line: 6, character: 5}, end: {line: 6, character: 10}}}}
    expectedUsages:
      - {displayName: Alarm, kind: function, location: {uri: "benchmark://source/main.go", range: {start: {line: 25, character: 23}, end: {line: 25, character: 28}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Alarm, kind: function, location: {uri: "benchmark://source/main.go", range: {start: {line: 25, character: 23}, end: {line: 25, character: 28}}}}
        expectedDeclaration: {displayName: Alarm, kind: function, location: {uri: "benchmark://source/text/text.go", range: {start: {line: 6, character: 5}, end: {line: 6, character: 10}}}}
    verification: {method: rename_and_run, notes: "Only the calls count, and neither kind of string."}
  - id: go-after-characters-outside-the-basic-plane
    declaration: {displayName: Tag, kind: function, location: {uri: "benchmark://source/text/text.go", range: {start: {line: 11, character: 5}, end: {line: 11, character: 8}}}}
    expectedUsages:
      - {displayName: Tag, kind: function, location: {uri: "benchmark://source/main.go", range: {start: {line: 26, character: 33}, end: {line: 26, character: 36}}}}
      - {displayName: Tag, kind: function, location: {uri: "benchmark://source/main.go", range: {start: {line: 26, character: 59}, end: {line: 26, character: 62}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Tag, kind: function, location: {uri: "benchmark://source/main.go", range: {start: {line: 26, character: 33}, end: {line: 26, character: 36}}}}
        expectedDeclaration: {displayName: Tag, kind: function, location: {uri: "benchmark://source/text/text.go", range: {start: {line: 11, character: 5}, end: {line: 11, character: 8}}}}
    verification: {method: rename_and_run, notes: "Emoji precede the name on its line."}
  - id: go-interface-embedded-in-another
    declaration: {displayName: Reader, kind: interface, location: {uri: "benchmark://source/meter/meter.go", range: {start: {line: 2, character: 5}, end: {line: 2, character: 11}}}}
    expectedUsages:
      - {displayName: Reader, kind: interface, location: {uri: "benchmark://source/meter/meter.go", range: {start: {line: 7, character: 1}, end: {line: 7, character: 7}}}}
      - {displayName: Reader, kind: interface, location: {uri: "benchmark://source/meter/meter.go", range: {start: {line: 42, character: 19}, end: {line: 42, character: 25}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Reader, kind: interface, location: {uri: "benchmark://source/meter/meter.go", range: {start: {line: 7, character: 1}, end: {line: 7, character: 7}}}}
        expectedDeclaration: {displayName: Reader, kind: interface, location: {uri: "benchmark://source/meter/meter.go", range: {start: {line: 2, character: 5}, end: {line: 2, character: 11}}}}
    verification: {method: rename_and_run, notes: "A local has the interface's name."}
  - id: go-function-through-a-dot-import
    declaration: {displayName: Twice, kind: function, location: {uri: "benchmark://source/text/text.go", range: {start: {line: 15, character: 5}, end: {line: 15, character: 10}}}}
    expectedUsages:
      - {displayName: Twice, kind: function, location: {uri: "benchmark://source/dots.go", range: {start: {line: 8, character: 9}, end: {line: 8, character: 14}}}}
      - {displayName: Twice, kind: function, location: {uri: "benchmark://source/main.go", range: {start: {line: 23, character: 71}, end: {line: 23, character: 76}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Twice, kind: function, location: {uri: "benchmark://source/dots.go", range: {start: {line: 8, character: 9}, end: {line: 8, character: 14}}}}
        expectedDeclaration: {displayName: Twice, kind: function, location: {uri: "benchmark://source/text/text.go", range: {start: {line: 15, character: 5}, end: {line: 15, character: 10}}}}
    verification: {method: rename_and_run, notes: "The name has no qualifier."}
  - id: go-unused-function
    declaration: {displayName: Drain, kind: function, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 32, character: 5}, end: {line: 32, character: 10}}}}
    expectedUsages: []
    verification: {method: rename_and_run, notes: "Its name occurs only as a method and in text."}
  - id: go-type-of-an-inferred-variable
    declaration: {displayName: Pipe, kind: type, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 18, character: 5}, end: {line: 18, character: 9}}}}
    expectedUsages:
      - {displayName: Pipe, kind: type, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 22, character: 9}, end: {line: 22, character: 13}}}}
      - {displayName: Pipe, kind: type, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 27, character: 9}, end: {line: 27, character: 13}}}}
      - {displayName: Pipe, kind: type, location: {uri: "benchmark://source/main.go", range: {start: {line: 13, character: 13}, end: {line: 13, character: 17}}}}
    typeLookups:
      - expression: {displayName: pipe, kind: variable, location: {uri: "benchmark://source/main.go", range: {start: {line: 14, character: 1}, end: {line: 14, character: 5}}}}
        expectedType: {displayName: Pipe, kind: type, location: {uri: "benchmark://source/water/water.go", range: {start: {line: 18, character: 5}, end: {line: 18, character: 9}}}}
    verification: {method: rename_and_run, notes: "The variable has no written type."}
