# Model-labelled, and checked by renaming and running: benchmarks/usages_labels.py.
schemaVersion: 2
language: cpp
source: {kind: fixture, path: fixtures/cpp}
corpus: {partition: development, selection: analyzer_informed}
groundTruth: {status: legacy_unattributed, reviewers: []}
referencePolicy: bindings_optional
positionEncoding: utf-8
cases:
  - id: cpp-overload-for-int
    declaration: {displayName: scale, kind: function, location: {uri: "benchmark://source/include/numbers.h", range: {start: {line: 2, character: 11}, end: {line: 2, character: 16}}}}
    expectedUsages:
      - {displayName: scale, kind: function, location: {uri: "benchmark://source/src/shapes.cpp", range: {start: {line: 10, character: 15}, end: {line: 10, character: 20}}}}
      - {displayName: scale, kind: function, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 24, character: 23}, end: {line: 24, character: 28}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: scale, kind: function, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 24, character: 23}, end: {line: 24, character: 28}}}}
        expectedDeclaration: {displayName: scale, kind: function, location: {uri: "benchmark://source/include/numbers.h", range: {start: {line: 2, character: 11}, end: {line: 2, character: 16}}}}
    verification: {method: rename_and_run, notes: "The argument's type chooses the overload."}
  - id: cpp-overload-for-double
    declaration: {displayName: scale, kind: function, location: {uri: "benchmark://source/include/numbers.h", range: {start: {line: 3, character: 11}, end: {line: 3, character: 16}}}}
    expectedUsages:
      - {displayName: scale, kind: function, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 24, character: 40}, end: {line: 24, character: 45}}}}
      - {displayName: scale, kind: function, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 24, character: 52}, end: {line: 24, character: 57}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: scale, kind: function, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 24, character: 40}, end: {line: 24, character: 45}}}}
        expectedDeclaration: {displayName: scale, kind: function, location: {uri: "benchmark://source/include/numbers.h", range: {start: {line: 3, character: 11}, end: {line: 3, character: 16}}}}
    verification: {method: rename_and_run, notes: "The argument's type chooses the overload."}
  - id: cpp-constant-shadowed-by-a-parameter
    declaration: {displayName: kSides, kind: constant, location: {uri: "benchmark://source/include/shapes.h", range: {start: {line: 2, character: 14}, end: {line: 2, character: 20}}}}
    expectedUsages:
      - {displayName: kSides, kind: constant, location: {uri: "benchmark://source/include/shapes.h", range: {start: {line: 16, character: 24}, end: {line: 16, character: 30}}}}
      - {displayName: kSides, kind: constant, location: {uri: "benchmark://source/src/shapes.cpp", range: {start: {line: 7, character: 16}, end: {line: 7, character: 22}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: kSides, kind: constant, location: {uri: "benchmark://source/include/shapes.h", range: {start: {line: 16, character: 24}, end: {line: 16, character: 30}}}}
        expectedDeclaration: {displayName: kSides, kind: constant, location: {uri: "benchmark://source/include/shapes.h", range: {start: {line: 2, character: 14}, end: {line: 2, character: 20}}}}
    verification: {method: rename_and_run, notes: "The qualified name still reaches the constant."}
  - id: cpp-variable-redeclared-in-a-block
    declaration: {displayName: sum, kind: variable, location: {uri: "benchmark://source/src/shapes.cpp", range: {start: {line: 5, character: 6}, end: {line: 5, character: 9}}}}
    expectedUsages:
      - {displayName: sum, kind: variable, location: {uri: "benchmark://source/src/shapes.cpp", range: {start: {line: 6, character: 6}, end: {line: 6, character: 9}}}}
      - {displayName: sum, kind: variable, location: {uri: "benchmark://source/src/shapes.cpp", range: {start: {line: 10, character: 9}, end: {line: 10, character: 12}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: sum, kind: variable, location: {uri: "benchmark://source/src/shapes.cpp", range: {start: {line: 10, character: 9}, end: {line: 10, character: 12}}}}
        expectedDeclaration: {displayName: sum, kind: variable, location: {uri: "benchmark://source/src/shapes.cpp", range: {start: {line: 5, character: 6}, end: {line: 5, character: 9}}}}
    verification: {method: rename_and_run, notes: "The block's sum is another variable."}
  - id: cpp-same-named-method-on-circle
    declaration: {displayName: grow, kind: method, location: {uri: "benchmark://source/include/shapes.h", range: {start: {line: 10, character: 7}, end: {line: 10, character: 11}}}}
    expectedUsages:
      - {displayName: grow, kind: method, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 14, character: 9}, end: {line: 14, character: 13}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: grow, kind: method, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 14, character: 9}, end: {line: 14, character: 13}}}}
        expectedDeclaration: {displayName: grow, kind: method, location: {uri: "benchmark://source/include/shapes.h", range: {start: {line: 10, character: 7}, end: {line: 10, character: 11}}}}
    verification: {method: rename_and_run, notes: "Circle and Square both have grow."}
  - id: cpp-same-named-method-on-square
    declaration: {displayName: grow, kind: method, location: {uri: "benchmark://source/include/shapes.h", range: {start: {line: 16, character: 7}, end: {line: 16, character: 11}}}}
    expectedUsages:
      - {displayName: grow, kind: method, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 16, character: 9}, end: {line: 16, character: 13}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: grow, kind: method, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 16, character: 9}, end: {line: 16, character: 13}}}}
        expectedDeclaration: {displayName: grow, kind: method, location: {uri: "benchmark://source/include/shapes.h", range: {start: {line: 16, character: 7}, end: {line: 16, character: 11}}}}
    verification: {method: rename_and_run, notes: "Circle and Square both have grow."}
  - id: cpp-same-named-field
    declaration: {displayName: size, kind: field, location: {uri: "benchmark://source/include/shapes.h", range: {start: {line: 12, character: 6}, end: {line: 12, character: 10}}}}
    expectedUsages:
      - {displayName: size, kind: field, location: {uri: "benchmark://source/include/shapes.h", range: {start: {line: 9, character: 30}, end: {line: 9, character: 34}}}}
      - {displayName: size, kind: field, location: {uri: "benchmark://source/include/shapes.h", range: {start: {line: 10, character: 16}, end: {line: 10, character: 20}}}}
      - {displayName: size, kind: field, location: {uri: "benchmark://source/include/shapes.h", range: {start: {line: 11, character: 41}, end: {line: 11, character: 45}}}}
      - {displayName: size, kind: field, location: {uri: "benchmark://source/include/shapes.h", range: {start: {line: 11, character: 48}, end: {line: 11, character: 52}}}}
      - {displayName: size, kind: field, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 18, character: 33}, end: {line: 18, character: 37}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: size, kind: field, location: {uri: "benchmark://source/include/shapes.h", range: {start: {line: 10, character: 16}, end: {line: 10, character: 20}}}}
        expectedDeclaration: {displayName: size, kind: field, location: {uri: "benchmark://source/include/shapes.h", range: {start: {line: 12, character: 6}, end: {line: 12, character: 10}}}}
    verification: {method: rename_and_run, notes: "A member initializer names the field, beside a parameter of its name."}
  - id: cpp-declared-in-a-header
    declaration: {displayName: perimeter, kind: function, location: {uri: "benchmark://source/include/shapes.h", range: {start: {line: 32, character: 4}, end: {line: 32, character: 13}}}}
    expectedUsages:
      - {displayName: perimeter, kind: function, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 25, character: 23}, end: {line: 25, character: 32}}}}
    allowedExtraUsages:
      - {displayName: perimeter, kind: function, location: {uri: "benchmark://source/src/shapes.cpp", range: {start: {line: 4, character: 4}, end: {line: 4, character: 13}}}}
    usageLookups:
      - operation: declaration
        usage: {displayName: perimeter, kind: function, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 25, character: 23}, end: {line: 25, character: 32}}}}
        expectedDeclaration: {displayName: perimeter, kind: function, location: {uri: "benchmark://source/include/shapes.h", range: {start: {line: 32, character: 4}, end: {line: 32, character: 13}}}}
      - operation: definition
        usage: {displayName: perimeter, kind: function, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 25, character: 23}, end: {line: 25, character: 32}}}}
        expectedDeclaration: {displayName: perimeter, kind: function, location: {uri: "benchmark://source/src/shapes.cpp", range: {start: {line: 4, character: 4}, end: {line: 4, character: 13}}}}
    verification: {method: rename_and_run, notes: "The declaration and the definition are in different files."}
  - id: cpp-same-name-in-another-namespace
    declaration: {displayName: unit, kind: function, location: {uri: "benchmark://source/include/numbers.h", range: {start: {line: 6, character: 11}, end: {line: 6, character: 15}}}}
    expectedUsages:
      - {displayName: unit, kind: function, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 9, character: 9}, end: {line: 9, character: 13}}}}
      - {displayName: unit, kind: function, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 25, character: 44}, end: {line: 25, character: 48}}}}
    allowedExtraUsages:
      - {displayName: unit, kind: function, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 8, character: 16}, end: {line: 8, character: 20}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: unit, kind: function, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 25, character: 44}, end: {line: 25, character: 48}}}}
        expectedDeclaration: {displayName: unit, kind: function, location: {uri: "benchmark://source/include/numbers.h", range: {start: {line: 6, character: 11}, end: {line: 6, character: 15}}}}
    verification: {method: rename_and_run, notes: "Reached through a namespace alias and a using-declaration."}
  - id: cpp-virtual-method
    declaration: {displayName: area, kind: method, location: {uri: "benchmark://source/include/shapes.h", range: {start: {line: 5, character: 14}, end: {line: 5, character: 18}}}}
    expectedUsages:
      - {displayName: area, kind: method, location: {uri: "benchmark://source/src/shapes.cpp", range: {start: {line: 13, character: 47}, end: {line: 13, character: 51}}}}
    allowedExtraUsages:
      - {displayName: area, kind: method, location: {uri: "benchmark://source/include/shapes.h", range: {start: {line: 11, character: 6}, end: {line: 11, character: 10}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: area, kind: method, location: {uri: "benchmark://source/src/shapes.cpp", range: {start: {line: 13, character: 47}, end: {line: 13, character: 51}}}}
        expectedDeclaration: {displayName: area, kind: method, location: {uri: "benchmark://source/include/shapes.h", range: {start: {line: 5, character: 14}, end: {line: 5, character: 18}}}}
    verification: {method: rename_and_run, notes: "The override is allowed, and a call through the base is required."}
  - id: cpp-const-overload
    declaration: {displayName: side, kind: method, location: {uri: "benchmark://source/include/shapes.h", range: {start: {line: 19, character: 6}, end: {line: 19, character: 10}}}}
    expectedUsages:
      - {displayName: side, kind: method, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 19, character: 41}, end: {line: 19, character: 45}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: side, kind: method, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 19, character: 41}, end: {line: 19, character: 45}}}}
        expectedDeclaration: {displayName: side, kind: method, location: {uri: "benchmark://source/include/shapes.h", range: {start: {line: 19, character: 6}, end: {line: 19, character: 10}}}}
    verification: {method: rename_and_run, notes: "The object's constness chooses the overload."}
  - id: cpp-function-template
    declaration: {displayName: larger, kind: function, location: {uri: "benchmark://source/include/numbers.h", range: {start: {line: 14, character: 2}, end: {line: 14, character: 8}}}}
    expectedUsages:
      - {displayName: larger, kind: function, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 26, character: 21}, end: {line: 26, character: 27}}}}
      - {displayName: larger, kind: function, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 26, character: 35}, end: {line: 26, character: 41}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: larger, kind: function, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 26, character: 21}, end: {line: 26, character: 27}}}}
        expectedDeclaration: {displayName: larger, kind: function, location: {uri: "benchmark://source/include/numbers.h", range: {start: {line: 14, character: 2}, end: {line: 14, character: 8}}}}
    verification: {method: rename_and_run, notes: "With deduced and with explicit arguments."}
  - id: cpp-name-in-strings-and-comments
    declaration: {displayName: outline, kind: function, location: {uri: "benchmark://source/include/numbers.h", range: {start: {line: 19, character: 19}, end: {line: 19, character: 26}}}}
    expectedUsages:
      - {displayName: outline, kind: function, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 30, character: 28}, end: {line: 30, character: 35}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: outline, kind: function, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 30, character: 28}, end: {line: 30, character: 35}}}}
        expectedDeclaration: {displayName: outline, kind: function, location: {uri: "benchmark://source/include/numbers.h", range: {start: {line: 19, character: 19}, end: {line: 19, character: 26}}}}
    verification: {method: rename_and_run, notes: "Only the call counts, and neither kind of string."}
  - id: cpp-after-characters-outside-the-basic-plane
    declaration: {displayName: mark, kind: function, location: {uri: "benchmark://source/include/numbers.h", range: {start: {line: 21, character: 11}, end: {line: 21, character: 15}}}}
    expectedUsages:
      - {displayName: mark, kind: function, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 31, character: 40}, end: {line: 31, character: 44}}}}
      - {displayName: mark, kind: function, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 31, character: 62}, end: {line: 31, character: 66}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: mark, kind: function, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 31, character: 40}, end: {line: 31, character: 44}}}}
        expectedDeclaration: {displayName: mark, kind: function, location: {uri: "benchmark://source/include/numbers.h", range: {start: {line: 21, character: 11}, end: {line: 21, character: 15}}}}
    verification: {method: rename_and_run, notes: "Emoji precede the name on its line."}
  - id: cpp-type-with-an-alias
    declaration: {displayName: Point, kind: type, location: {uri: "benchmark://source/include/shapes.h", range: {start: {line: 24, character: 7}, end: {line: 24, character: 12}}}}
    expectedUsages:
      - {displayName: Point, kind: type, location: {uri: "benchmark://source/include/shapes.h", range: {start: {line: 27, character: 15}, end: {line: 27, character: 20}}}}
      - {displayName: Point, kind: type, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 23, character: 2}, end: {line: 23, character: 7}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Point, kind: type, location: {uri: "benchmark://source/include/shapes.h", range: {start: {line: 27, character: 15}, end: {line: 27, character: 20}}}}
        expectedDeclaration: {displayName: Point, kind: type, location: {uri: "benchmark://source/include/shapes.h", range: {start: {line: 24, character: 7}, end: {line: 24, character: 12}}}}
    verification: {method: rename_and_run, notes: "The alias's declaration uses the type, and the alias's uses do not."}
  - id: cpp-enumerator
    declaration: {displayName: "None", kind: constant, location: {uri: "benchmark://source/include/shapes.h", range: {start: {line: 29, character: 18}, end: {line: 29, character: 22}}}}
    expectedUsages:
      - {displayName: "None", kind: constant, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 27, character: 43}, end: {line: 27, character: 47}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: "None", kind: constant, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 27, character: 43}, end: {line: 27, character: 47}}}}
        expectedDeclaration: {displayName: "None", kind: constant, location: {uri: "benchmark://source/include/shapes.h", range: {start: {line: 29, character: 18}, end: {line: 29, character: 22}}}}
    verification: {method: rename_and_run, notes: "Two enumerations have None."}
  - id: cpp-unused-function
    declaration: {displayName: reset, kind: function, location: {uri: "benchmark://source/include/numbers.h", range: {start: {line: 24, character: 12}, end: {line: 24, character: 17}}}}
    expectedUsages: []
    verification: {method: rename_and_run, notes: "Its name occurs only as a method and in text."}
  - id: cpp-type-of-an-auto-variable
    declaration: {displayName: Square, kind: class, location: {uri: "benchmark://source/include/shapes.h", range: {start: {line: 15, character: 7}, end: {line: 15, character: 13}}}}
    expectedUsages:
      - {displayName: Square, kind: class, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 15, character: 16}, end: {line: 15, character: 22}}}}
      - {displayName: Square, kind: class, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 17, character: 8}, end: {line: 17, character: 14}}}}
    typeLookups:
      - expression: {displayName: square, kind: variable, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 16, character: 2}, end: {line: 16, character: 8}}}}
        expectedType: {displayName: Square, kind: class, location: {uri: "benchmark://source/include/shapes.h", range: {start: {line: 15, character: 7}, end: {line: 15, character: 13}}}}
    verification: {method: rename_and_run, notes: "The variable has no written type."}
