# Model-labelled, and checked by renaming and running: benchmarks/usages_labels.py --suite hard.
schemaVersion: 2
language: cpp
source: {kind: fixture, path: fixtures/cpp}
corpus: {partition: development, selection: analyzer_informed}
groundTruth: {status: legacy_unattributed, reviewers: []}
referencePolicy: bindings_optional
positionEncoding: utf-32
cases:
  - id: field-as-a-designator
    declaration: {displayName: width, kind: field, location: {uri: "benchmark://source/include/press.h", range: {start: {line: 8, character: 8}, end: {line: 8, character: 13}}}}
    expectedUsages:
      - {displayName: width, kind: field, location: {uri: "benchmark://source/include/press.h", range: {start: {line: 24, character: 44}, end: {line: 24, character: 49}}}}
      - {displayName: width, kind: field, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 12, character: 30}, end: {line: 12, character: 35}}}}
      - {displayName: width, kind: field, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 13, character: 23}, end: {line: 13, character: 28}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: width, kind: field, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 12, character: 30}, end: {line: 12, character: 35}}}}
        expectedDeclaration: {displayName: width, kind: field, location: {uri: "benchmark://source/include/press.h", range: {start: {line: 8, character: 8}, end: {line: 8, character: 13}}}}
    verification: {method: rename_and_run, notes: "Nested designated initializers, beside another struct's field."}
  - id: function-in-a-macro-body
    declaration: {displayName: setup_cost, kind: function, location: {uri: "benchmark://source/include/press.h", range: {start: {line: 22, character: 11}, end: {line: 22, character: 21}}}}
    expectedUsages:
      - {displayName: setup_cost, kind: function, location: {uri: "benchmark://source/include/press.h", range: {start: {line: 26, character: 30}, end: {line: 26, character: 40}}}}
      - {displayName: setup_cost, kind: function, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 15, character: 42}, end: {line: 15, character: 52}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: setup_cost, kind: function, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 15, character: 42}, end: {line: 15, character: 52}}}}
        expectedDeclaration: {displayName: setup_cost, kind: function, location: {uri: "benchmark://source/include/press.h", range: {start: {line: 22, character: 11}, end: {line: 22, character: 21}}}}
    verification: {method: rename_and_run, notes: "Called where a macro is defined."}
  - id: field-as-a-macro-argument
    declaration: {displayName: grams, kind: field, location: {uri: "benchmark://source/include/press.h", range: {start: {line: 9, character: 8}, end: {line: 9, character: 13}}}}
    expectedUsages:
      - {displayName: grams, kind: field, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 12, character: 44}, end: {line: 12, character: 49}}}}
      - {displayName: grams, kind: field, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 13, character: 37}, end: {line: 13, character: 42}}}}
      - {displayName: grams, kind: field, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 14, character: 47}, end: {line: 14, character: 52}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: grams, kind: field, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 14, character: 47}, end: {line: 14, character: 52}}}}
        expectedDeclaration: {displayName: grams, kind: field, location: {uri: "benchmark://source/include/press.h", range: {start: {line: 9, character: 8}, end: {line: 9, character: 13}}}}
    verification: {method: rename_and_run, notes: "The macro puts the name after a dot."}
  - id: enumerator-that-a-macro-declares
    declaration: {displayName: Cyan, kind: constant, location: {uri: "benchmark://source/include/press.h", range: {start: {line: 29, character: 18}, end: {line: 29, character: 22}}}}
    expectedUsages:
      - {displayName: Cyan, kind: constant, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 16, character: 51}, end: {line: 16, character: 55}}}}
      - {displayName: Cyan, kind: constant, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 19, character: 40}, end: {line: 19, character: 44}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Cyan, kind: constant, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 16, character: 51}, end: {line: 16, character: 55}}}}
        expectedDeclaration: {displayName: Cyan, kind: constant, location: {uri: "benchmark://source/include/press.h", range: {start: {line: 29, character: 18}, end: {line: 29, character: 22}}}}
    verification: {method: rename_and_run, notes: "A list macro generates the enumeration."}
  - id: method-that-a-macro-declares
    declaration: {displayName: spoiled, kind: method, location: {uri: "benchmark://source/include/press.h", range: {start: {line: 39, character: 12}, end: {line: 39, character: 19}}}}
    expectedUsages:
      - {displayName: spoiled, kind: method, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 24, character: 38}, end: {line: 24, character: 45}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: spoiled, kind: method, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 24, character: 38}, end: {line: 24, character: 45}}}}
        expectedDeclaration: {displayName: spoiled, kind: method, location: {uri: "benchmark://source/include/press.h", range: {start: {line: 39, character: 12}, end: {line: 39, character: 19}}}}
    verification: {method: rename_and_run, notes: "Its name is the macro's argument."}
  - id: method-on-a-template-parameter
    declaration: {displayName: feed, kind: method, location: {uri: "benchmark://source/include/machines.h", range: {start: {line: 15, character: 8}, end: {line: 15, character: 12}}}}
    expectedUsages:
      - {displayName: feed, kind: method, location: {uri: "benchmark://source/include/machines.h", range: {start: {line: 26, character: 19}, end: {line: 26, character: 23}}}}
      - {displayName: feed, kind: method, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 30, character: 46}, end: {line: 30, character: 50}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: feed, kind: method, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 30, character: 46}, end: {line: 30, character: 50}}}}
        expectedDeclaration: {displayName: feed, kind: method, location: {uri: "benchmark://source/include/machines.h", range: {start: {line: 15, character: 8}, end: {line: 15, character: 12}}}}
    verification: {method: rename_and_run, notes: "The template has one instantiation."}
  - id: method-called-by-its-base
    declaration: {displayName: warm_up, kind: method, location: {uri: "benchmark://source/include/machines.h", range: {start: {line: 14, character: 8}, end: {line: 14, character: 15}}}}
    expectedUsages:
      - {displayName: warm_up, kind: method, location: {uri: "benchmark://source/include/machines.h", range: {start: {line: 10, character: 54}, end: {line: 10, character: 61}}}}
      - {displayName: warm_up, kind: method, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 29, character: 48}, end: {line: 29, character: 55}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: warm_up, kind: method, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 29, character: 48}, end: {line: 29, character: 55}}}}
        expectedDeclaration: {displayName: warm_up, kind: method, location: {uri: "benchmark://source/include/machines.h", range: {start: {line: 14, character: 8}, end: {line: 14, character: 15}}}}
    verification: {method: rename_and_run, notes: "A base template casts itself to the derived class."}
  - id: function-in-both-branches
    declaration: {displayName: proof, kind: function, location: {uri: "benchmark://source/include/press.h", range: {start: {line: 23, character: 11}, end: {line: 23, character: 16}}}}
    expectedUsages:
      - {displayName: proof, kind: function, location: {uri: "benchmark://source/src/bindery.cpp", range: {start: {line: 5, character: 46}, end: {line: 5, character: 51}}}}
      - {displayName: proof, kind: function, location: {uri: "benchmark://source/src/bindery.cpp", range: {start: {line: 7, character: 46}, end: {line: 7, character: 51}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: proof, kind: function, location: {uri: "benchmark://source/src/bindery.cpp", range: {start: {line: 7, character: 46}, end: {line: 7, character: 51}}}}
        expectedDeclaration: {displayName: proof, kind: function, location: {uri: "benchmark://source/include/press.h", range: {start: {line: 23, character: 11}, end: {line: 23, character: 16}}}}
    verification: {method: rename_and_run, notes: "Used under a definition that is off, and under its negation."}
  - id: function-found-by-its-argument
    declaration: {displayName: fold, kind: function, location: {uri: "benchmark://source/include/press.h", range: {start: {line: 24, character: 11}, end: {line: 24, character: 15}}}}
    expectedUsages:
      - {displayName: fold, kind: function, location: {uri: "benchmark://source/include/machines.h", range: {start: {line: 31, character: 11}, end: {line: 31, character: 15}}}}
      - {displayName: fold, kind: function, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 31, character: 40}, end: {line: 31, character: 44}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: fold, kind: function, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 31, character: 40}, end: {line: 31, character: 44}}}}
        expectedDeclaration: {displayName: fold, kind: function, location: {uri: "benchmark://source/include/press.h", range: {start: {line: 24, character: 11}, end: {line: 24, character: 15}}}}
    verification: {method: rename_and_run, notes: "An unqualified call in a template."}
  - id: concept
    declaration: {displayName: Small, kind: type, location: {uri: "benchmark://source/include/machines.h", range: {start: {line: 3, character: 8}, end: {line: 3, character: 13}}}}
    expectedUsages:
      - {displayName: Small, kind: type, location: {uri: "benchmark://source/include/machines.h", range: {start: {line: 45, character: 10}, end: {line: 45, character: 15}}}}
      - {displayName: Small, kind: type, location: {uri: "benchmark://source/include/machines.h", range: {start: {line: 46, character: 14}, end: {line: 46, character: 19}}}}
      - {displayName: Small, kind: type, location: {uri: "benchmark://source/include/machines.h", range: {start: {line: 47, character: 13}, end: {line: 47, character: 18}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Small, kind: type, location: {uri: "benchmark://source/include/machines.h", range: {start: {line: 46, character: 14}, end: {line: 46, character: 19}}}}
        expectedDeclaration: {displayName: Small, kind: type, location: {uri: "benchmark://source/include/machines.h", range: {start: {line: 3, character: 8}, end: {line: 3, character: 13}}}}
    verification: {method: rename_and_run, notes: "Constrains a parameter, an auto and a requires clause."}
  - id: field-beside-a-parameter
    declaration: {displayName: copies, kind: field, location: {uri: "benchmark://source/include/press.h", range: {start: {line: 40, character: 8}, end: {line: 40, character: 14}}}}
    expectedUsages:
      - {displayName: copies, kind: field, location: {uri: "benchmark://source/include/press.h", range: {start: {line: 38, character: 31}, end: {line: 38, character: 37}}}}
      - {displayName: copies, kind: field, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 23, character: 42}, end: {line: 23, character: 48}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: copies, kind: field, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 23, character: 42}, end: {line: 23, character: 48}}}}
        expectedDeclaration: {displayName: copies, kind: field, location: {uri: "benchmark://source/include/press.h", range: {start: {line: 40, character: 8}, end: {line: 40, character: 14}}}}
    verification: {method: rename_and_run, notes: "A member initializer and a pointer to member."}
  - id: overload-through-a-using-declaration
    declaration: {displayName: trim, kind: function, location: {uri: "benchmark://source/include/press.h", range: {start: {line: 44, character: 11}, end: {line: 44, character: 15}}}}
    expectedUsages:
      - {displayName: trim, kind: function, location: {uri: "benchmark://source/src/bindery.cpp", range: {start: {line: 17, character: 13}, end: {line: 17, character: 17}}}}
      - {displayName: trim, kind: function, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 25, character: 52}, end: {line: 25, character: 56}}}}
    allowedExtraUsages:
      - {displayName: trim, kind: function, location: {uri: "benchmark://source/src/bindery.cpp", range: {start: {line: 2, character: 13}, end: {line: 2, character: 17}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: trim, kind: function, location: {uri: "benchmark://source/src/bindery.cpp", range: {start: {line: 17, character: 13}, end: {line: 17, character: 17}}}}
        expectedDeclaration: {displayName: trim, kind: function, location: {uri: "benchmark://source/include/press.h", range: {start: {line: 44, character: 11}, end: {line: 44, character: 15}}}}
    verification: {method: rename_and_run, notes: "In an inline namespace, across two source files."}
  - id: macro-in-conditions-and-macros
    declaration: {displayName: MARGIN, kind: constant, location: {uri: "benchmark://source/include/press.h", range: {start: {line: 2, character: 8}, end: {line: 2, character: 14}}}}
    expectedUsages:
      - {displayName: MARGIN, kind: constant, location: {uri: "benchmark://source/include/press.h", range: {start: {line: 3, character: 26}, end: {line: 3, character: 32}}}}
      - {displayName: MARGIN, kind: constant, location: {uri: "benchmark://source/src/bindery.cpp", range: {start: {line: 10, character: 12}, end: {line: 10, character: 18}}}}
      - {displayName: MARGIN, kind: constant, location: {uri: "benchmark://source/src/bindery.cpp", range: {start: {line: 10, character: 23}, end: {line: 10, character: 29}}}}
      - {displayName: MARGIN, kind: constant, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 15, character: 74}, end: {line: 15, character: 80}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: MARGIN, kind: constant, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 15, character: 74}, end: {line: 15, character: 80}}}}
        expectedDeclaration: {displayName: MARGIN, kind: constant, location: {uri: "benchmark://source/include/press.h", range: {start: {line: 2, character: 8}, end: {line: 2, character: 14}}}}
    verification: {method: rename_and_run, notes: "Tested by the preprocessor, and used by another macro."}
  - id: structured-binding-in-a-capture
    declaration: {displayName: across, kind: variable, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 35, character: 10}, end: {line: 35, character: 16}}}}
    expectedUsages:
      - {displayName: across, kind: variable, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 36, character: 29}, end: {line: 36, character: 35}}}}
      - {displayName: across, kind: variable, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 37, character: 33}, end: {line: 37, character: 39}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: across, kind: variable, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 36, character: 29}, end: {line: 36, character: 35}}}}
        expectedDeclaration: {displayName: across, kind: variable, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 35, character: 10}, end: {line: 35, character: 16}}}}
    verification: {method: rename_and_run, notes: "A capture's initializer, beside the lambda's own name."}
  - id: method-of-a-primary-template
    declaration: {displayName: capacity, kind: method, location: {uri: "benchmark://source/include/machines.h", range: {start: {line: 36, character: 8}, end: {line: 36, character: 16}}}}
    expectedUsages:
      - {displayName: capacity, kind: method, location: {uri: "benchmark://source/include/machines.h", range: {start: {line: 37, character: 31}, end: {line: 37, character: 39}}}}
      - {displayName: capacity, kind: method, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 33, character: 37}, end: {line: 33, character: 45}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: capacity, kind: method, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 33, character: 37}, end: {line: 33, character: 45}}}}
        expectedDeclaration: {displayName: capacity, kind: method, location: {uri: "benchmark://source/include/machines.h", range: {start: {line: 36, character: 8}, end: {line: 36, character: 16}}}}
    verification: {method: rename_and_run, notes: "A specialization has its own."}
  - id: method-in-a-requires-expression
    declaration: {displayName: dry, kind: method, location: {uri: "benchmark://source/include/machines.h", range: {start: {line: 16, character: 8}, end: {line: 16, character: 11}}}}
    expectedUsages:
      - {displayName: dry, kind: method, location: {uri: "benchmark://source/include/machines.h", range: {start: {line: 6, character: 46}, end: {line: 6, character: 49}}}}
      - {displayName: dry, kind: method, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 32, character: 62}, end: {line: 32, character: 65}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: dry, kind: method, location: {uri: "benchmark://source/src/main.cpp", range: {start: {line: 32, character: 62}, end: {line: 32, character: 65}}}}
        expectedDeclaration: {displayName: dry, kind: method, location: {uri: "benchmark://source/include/machines.h", range: {start: {line: 16, character: 8}, end: {line: 16, character: 11}}}}
    verification: {method: rename_and_run, notes: "Named by a concept, which one class meets."}
