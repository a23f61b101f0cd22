# Model-labelled, and checked by renaming and running: benchmarks/usages_labels.py --suite hard.
schemaVersion: 2
language: java
source: {kind: fixture, path: fixtures/java}
corpus: {partition: development, selection: analyzer_informed}
groundTruth: {status: legacy_unattributed, reviewers: []}
referencePolicy: bindings_optional
positionEncoding: utf-32
cases:
  - id: record-component
    declaration: {displayName: weeks, kind: field, location: {uri: "benchmark://source/src/museum/art/Work.java", range: {start: {line: 5, character: 31}, end: {line: 5, character: 36}}}}
    expectedUsages:
      - {displayName: weeks, kind: field, location: {uri: "benchmark://source/src/museum/art/Work.java", range: {start: {line: 7, character: 16}, end: {line: 7, character: 21}}}}
      - {displayName: weeks, kind: field, location: {uri: "benchmark://source/src/museum/art/Work.java", range: {start: {line: 13, character: 19}, end: {line: 13, character: 24}}}}
      - {displayName: weeks, kind: field, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 39, character: 49}, end: {line: 39, character: 54}}}}
      - {displayName: weeks, kind: field, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 61, character: 53}, end: {line: 61, character: 58}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: weeks, kind: field, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 39, character: 49}, end: {line: 39, character: 54}}}}
        expectedDeclaration: {displayName: weeks, kind: field, location: {uri: "benchmark://source/src/museum/art/Work.java", range: {start: {line: 5, character: 31}, end: {line: 5, character: 36}}}}
    verification: {method: rename_and_run, notes: "Its accessor is generated, and so is the compact constructor's parameter."}
  - id: record-in-patterns
    declaration: {displayName: Painting, kind: class, location: {uri: "benchmark://source/src/museum/art/Work.java", range: {start: {line: 3, character: 11}, end: {line: 3, character: 19}}}}
    expectedUsages:
      - {displayName: Painting, kind: class, location: {uri: "benchmark://source/src/museum/art/Work.java", range: {start: {line: 2, character: 42}, end: {line: 2, character: 50}}}}
      - {displayName: Painting, kind: class, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 38, character: 32}, end: {line: 38, character: 40}}}}
      - {displayName: Painting, kind: class, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 40, character: 22}, end: {line: 40, character: 30}}}}
      - {displayName: Painting, kind: class, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 60, character: 42}, end: {line: 60, character: 50}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Painting, kind: class, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 38, character: 32}, end: {line: 38, character: 40}}}}
        expectedDeclaration: {displayName: Painting, kind: class, location: {uri: "benchmark://source/src/museum/art/Work.java", range: {start: {line: 3, character: 11}, end: {line: 3, character: 19}}}}
    verification: {method: rename_and_run, notes: "Nested record patterns and a permits clause."}
  - id: enum-constant-as-a-label
    declaration: {displayName: EAST, kind: constant, location: {uri: "benchmark://source/src/museum/house/Gallery.java", range: {start: {line: 5, character: 23}, end: {line: 5, character: 27}}}}
    expectedUsages:
      - {displayName: EAST, kind: constant, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 46, character: 17}, end: {line: 46, character: 21}}}}
      - {displayName: EAST, kind: constant, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 63, character: 31}, end: {line: 63, character: 35}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: EAST, kind: constant, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 46, character: 17}, end: {line: 46, character: 21}}}}
        expectedDeclaration: {displayName: EAST, kind: constant, location: {uri: "benchmark://source/src/museum/house/Gallery.java", range: {start: {line: 5, character: 23}, end: {line: 5, character: 27}}}}
    verification: {method: rename_and_run, notes: "An unqualified label, beside another enum's constant."}
  - id: annotation-element
    declaration: {displayName: amount, kind: method, location: {uri: "benchmark://source/src/museum/art/Insured.java", range: {start: {line: 7, character: 8}, end: {line: 7, character: 14}}}}
    expectedUsages:
      - {displayName: amount, kind: method, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 14, character: 9}, end: {line: 14, character: 15}}}}
      - {displayName: amount, kind: method, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 64, character: 53}, end: {line: 64, character: 59}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: amount, kind: method, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 14, character: 9}, end: {line: 14, character: 15}}}}
        expectedDeclaration: {displayName: amount, kind: method, location: {uri: "benchmark://source/src/museum/art/Insured.java", range: {start: {line: 7, character: 8}, end: {line: 7, character: 14}}}}
    verification: {method: rename_and_run, notes: "As a keyword of annotations, and called by reflection."}
  - id: overload-as-a-method-reference
    declaration: {displayName: caption, kind: method, location: {uri: "benchmark://source/src/museum/art/Labels.java", range: {start: {line: 5, character: 25}, end: {line: 5, character: 32}}}}
    expectedUsages:
      - {displayName: caption, kind: method, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 66, character: 45}, end: {line: 66, character: 52}}}}
      - {displayName: caption, kind: method, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 68, character: 57}, end: {line: 68, character: 64}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: caption, kind: method, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 66, character: 45}, end: {line: 66, character: 52}}}}
        expectedDeclaration: {displayName: caption, kind: method, location: {uri: "benchmark://source/src/museum/art/Labels.java", range: {start: {line: 5, character: 25}, end: {line: 5, character: 32}}}}
    verification: {method: rename_and_run, notes: "The target type picks the overload."}
  - id: method-through-wildcards
    declaration: {displayName: area, kind: method, location: {uri: "benchmark://source/src/museum/house/Gallery.java", range: {start: {line: 18, character: 19}, end: {line: 18, character: 23}}}}
    expectedUsages:
      - {displayName: area, kind: method, location: {uri: "benchmark://source/src/museum/house/Gallery.java", range: {start: {line: 64, character: 28}, end: {line: 64, character: 32}}}}
      - {displayName: area, kind: method, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 79, character: 50}, end: {line: 79, character: 54}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: area, kind: method, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 79, character: 50}, end: {line: 79, character: 54}}}}
        expectedDeclaration: {displayName: area, kind: method, location: {uri: "benchmark://source/src/museum/house/Gallery.java", range: {start: {line: 18, character: 19}, end: {line: 18, character: 23}}}}
    verification: {method: rename_and_run, notes: "The type comes from a bound and an inferred lambda."}
  - id: method-through-static-imports
    declaration: {displayName: framed, kind: method, location: {uri: "benchmark://source/src/museum/art/Labels.java", range: {start: {line: 13, character: 25}, end: {line: 13, character: 31}}}}
    expectedUsages:
      - {displayName: framed, kind: method, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 25, character: 44}, end: {line: 25, character: 50}}}}
      - {displayName: framed, kind: method, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 69, character: 13}, end: {line: 69, character: 19}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: framed, kind: method, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 69, character: 13}, end: {line: 69, character: 19}}}}
        expectedDeclaration: {displayName: framed, kind: method, location: {uri: "benchmark://source/src/museum/art/Labels.java", range: {start: {line: 13, character: 25}, end: {line: 13, character: 31}}}}
    verification: {method: rename_and_run, notes: "Across packages, and hidden by a class's own method."}
  - id: field-of-an-outer-class
    declaration: {displayName: floors, kind: field, location: {uri: "benchmark://source/src/museum/house/Gallery.java", range: {start: {line: 41, character: 22}, end: {line: 41, character: 28}}}}
    expectedUsages:
      - {displayName: floors, kind: field, location: {uri: "benchmark://source/src/museum/house/Gallery.java", range: {start: {line: 47, character: 41}, end: {line: 47, character: 47}}}}
      - {displayName: floors, kind: field, location: {uri: "benchmark://source/src/museum/house/Gallery.java", range: {start: {line: 54, character: 23}, end: {line: 54, character: 29}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: floors, kind: field, location: {uri: "benchmark://source/src/museum/house/Gallery.java", range: {start: {line: 47, character: 41}, end: {line: 47, character: 47}}}}
        expectedDeclaration: {displayName: floors, kind: field, location: {uri: "benchmark://source/src/museum/house/Gallery.java", range: {start: {line: 41, character: 22}, end: {line: 41, character: 28}}}}
    verification: {method: rename_and_run, notes: "An inner class has one of the same name."}
  - id: pattern-variable-in-flow-scope
    declaration: {displayName: guest, kind: variable, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 30, character: 40}, end: {line: 30, character: 45}}}}
    expectedUsages:
      - {displayName: guest, kind: variable, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 33, character: 15}, end: {line: 33, character: 20}}}}
      - {displayName: guest, kind: variable, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 33, character: 23}, end: {line: 33, character: 28}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: guest, kind: variable, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 33, character: 15}, end: {line: 33, character: 20}}}}
        expectedDeclaration: {displayName: guest, kind: variable, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 30, character: 40}, end: {line: 30, character: 45}}}}
    verification: {method: rename_and_run, notes: "In scope after a negated test, where it hides a field."}
  - id: method-behind-a-constant
    declaration: {displayName: stamp, kind: method, location: {uri: "benchmark://source/src/museum/art/Labels.java", range: {start: {line: 17, character: 25}, end: {line: 17, character: 30}}}}
    expectedUsages:
      - {displayName: stamp, kind: method, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 69, character: 50}, end: {line: 69, character: 55}}}}
      - {displayName: stamp, kind: method, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 71, character: 24}, end: {line: 71, character: 29}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: stamp, kind: method, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 71, character: 24}, end: {line: 71, character: 29}}}}
        expectedDeclaration: {displayName: stamp, kind: method, location: {uri: "benchmark://source/src/museum/art/Labels.java", range: {start: {line: 17, character: 25}, end: {line: 17, character: 30}}}}
    verification: {method: rename_and_run, notes: "Used in a branch that the compiler leaves out."}
  - id: default-method-through-super
    declaration: {displayName: lux, kind: method, location: {uri: "benchmark://source/src/museum/house/Gallery.java", range: {start: {line: 10, character: 20}, end: {line: 10, character: 23}}}}
    expectedUsages:
      - {displayName: lux, kind: method, location: {uri: "benchmark://source/src/museum/house/Gallery.java", range: {start: {line: 19, character: 29}, end: {line: 19, character: 32}}}}
      - {displayName: lux, kind: method, location: {uri: "benchmark://source/src/museum/house/Gallery.java", range: {start: {line: 19, character: 37}, end: {line: 19, character: 40}}}}
      - {displayName: lux, kind: method, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 80, character: 66}, end: {line: 80, character: 69}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: lux, kind: method, location: {uri: "benchmark://source/src/museum/house/Gallery.java", range: {start: {line: 19, character: 29}, end: {line: 19, character: 32}}}}
        expectedDeclaration: {displayName: lux, kind: method, location: {uri: "benchmark://source/src/museum/house/Gallery.java", range: {start: {line: 10, character: 20}, end: {line: 10, character: 23}}}}
    verification: {method: rename_and_run, notes: "Called through Interface.super, beside a static method."}
  - id: hidden-field
    declaration: {displayName: visitors, kind: field, location: {uri: "benchmark://source/src/museum/house/Gallery.java", range: {start: {line: 16, character: 19}, end: {line: 16, character: 27}}}}
    expectedUsages:
      - {displayName: visitors, kind: field, location: {uri: "benchmark://source/src/museum/house/Gallery.java", range: {start: {line: 27, character: 36}, end: {line: 27, character: 44}}}}
      - {displayName: visitors, kind: field, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 78, character: 52}, end: {line: 78, character: 60}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: visitors, kind: field, location: {uri: "benchmark://source/src/museum/house/Gallery.java", range: {start: {line: 27, character: 36}, end: {line: 27, character: 44}}}}
        expectedDeclaration: {displayName: visitors, kind: field, location: {uri: "benchmark://source/src/museum/house/Gallery.java", range: {start: {line: 16, character: 19}, end: {line: 16, character: 27}}}}
    verification: {method: rename_and_run, notes: "Reached by a cast and by super."}
  - id: method-of-an-anonymous-class
    declaration: {displayName: count, kind: method, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 84, character: 16}, end: {line: 84, character: 21}}}}
    expectedUsages:
      - {displayName: count, kind: method, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 88, character: 23}, end: {line: 88, character: 28}}}}
      - {displayName: count, kind: method, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 88, character: 58}, end: {line: 88, character: 63}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: count, kind: method, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 88, character: 23}, end: {line: 88, character: 28}}}}
        expectedDeclaration: {displayName: count, kind: method, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 84, character: 16}, end: {line: 84, character: 21}}}}
    verification: {method: rename_and_run, notes: "Its type has no name."}
  - id: overload-with-varargs
    declaration: {displayName: rooms, kind: method, location: {uri: "benchmark://source/src/museum/art/Labels.java", range: {start: {line: 21, character: 25}, end: {line: 21, character: 30}}}}
    expectedUsages:
      - {displayName: rooms, kind: method, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 73, character: 13}, end: {line: 73, character: 18}}}}
      - {displayName: rooms, kind: method, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 73, character: 45}, end: {line: 73, character: 50}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: rooms, kind: method, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 73, character: 13}, end: {line: 73, character: 18}}}}
        expectedDeclaration: {displayName: rooms, kind: method, location: {uri: "benchmark://source/src/museum/art/Labels.java", range: {start: {line: 21, character: 25}, end: {line: 21, character: 30}}}}
    verification: {method: rename_and_run, notes: "Widening and boxing come before it."}
  - id: type-parameter-that-hides-a-class
    declaration: {displayName: Frame, kind: type, location: {uri: "benchmark://source/src/museum/house/Gallery.java", range: {start: {line: 67, character: 19}, end: {line: 67, character: 24}}}}
    expectedUsages:
      - {displayName: Frame, kind: type, location: {uri: "benchmark://source/src/museum/house/Gallery.java", range: {start: {line: 67, character: 26}, end: {line: 67, character: 31}}}}
      - {displayName: Frame, kind: type, location: {uri: "benchmark://source/src/museum/house/Gallery.java", range: {start: {line: 67, character: 42}, end: {line: 67, character: 47}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Frame, kind: type, location: {uri: "benchmark://source/src/museum/house/Gallery.java", range: {start: {line: 67, character: 42}, end: {line: 67, character: 47}}}}
        expectedDeclaration: {displayName: Frame, kind: type, location: {uri: "benchmark://source/src/museum/house/Gallery.java", range: {start: {line: 67, character: 19}, end: {line: 67, character: 24}}}}
    verification: {method: rename_and_run, notes: "A method's own parameter."}
  - id: nested-class-in-constructor-references
    declaration: {displayName: Crate, kind: class, location: {uri: "benchmark://source/src/museum/house/Gallery.java", range: {start: {line: 31, character: 24}, end: {line: 31, character: 29}}}}
    expectedUsages:
      - {displayName: Crate, kind: class, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 90, character: 25}, end: {line: 90, character: 30}}}}
      - {displayName: Crate, kind: class, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 90, character: 55}, end: {line: 90, character: 60}}}}
      - {displayName: Crate, kind: class, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 91, character: 46}, end: {line: 91, character: 51}}}}
      - {displayName: Crate, kind: class, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 92, character: 41}, end: {line: 92, character: 46}}}}
    allowedExtraUsages:
      - {displayName: Crate, kind: class, location: {uri: "benchmark://source/src/museum/house/Gallery.java", range: {start: {line: 32, character: 15}, end: {line: 32, character: 20}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Crate, kind: class, location: {uri: "benchmark://source/src/museum/Main.java", range: {start: {line: 90, character: 25}, end: {line: 90, character: 30}}}}
        expectedDeclaration: {displayName: Crate, kind: class, location: {uri: "benchmark://source/src/museum/house/Gallery.java", range: {start: {line: 31, character: 24}, end: {line: 31, character: 29}}}}
    verification: {method: rename_and_run, notes: "With a diamond and an array constructor. Its constructor may be listed."}
