# Model-labelled, and checked by renaming and running: benchmarks/usages_labels.py.
schemaVersion: 2
language: typescript
source: {kind: fixture, path: fixtures/typescript}
corpus: {partition: development, selection: analyzer_informed}
groundTruth: {status: legacy_unattributed, reviewers: []}
referencePolicy: bindings_optional
positionEncoding: utf-16
cases:
  - id: typescript-function-imported-and-aliased
    declaration: {displayName: clamp, kind: function, location: {uri: "benchmark://source/src/volume.ts", range: {start: {line: 2, character: 16}, end: {line: 2, character: 21}}}}
    expectedUsages:
      - {displayName: clamp, kind: function, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 13, character: 12}, end: {line: 13, character: 17}}}}
      - {displayName: clamp, kind: function, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 13, character: 42}, end: {line: 13, character: 47}}}}
    allowedExtraUsages:
      - {displayName: clamp, kind: function, location: {uri: "benchmark://source/src/index.ts", range: {start: {line: 1, character: 9}, end: {line: 1, character: 14}}}}
      - {displayName: clamp, kind: function, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 0, character: 26}, end: {line: 0, character: 31}}}}
      - {displayName: clamp, kind: function, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 1, character: 9}, end: {line: 1, character: 14}}}}
      - {displayName: limited, kind: function, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 1, character: 18}, end: {line: 1, character: 25}}}}
      - {displayName: limited, kind: function, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 13, character: 23}, end: {line: 13, character: 30}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: clamp, kind: function, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 13, character: 12}, end: {line: 13, character: 17}}}}
        expectedDeclaration: {displayName: clamp, kind: function, location: {uri: "benchmark://source/src/volume.ts", range: {start: {line: 2, character: 16}, end: {line: 2, character: 21}}}}
    verification: {method: rename_and_run, notes: "Imports, a re-export and a use under another name."}
  - id: typescript-same-name-in-another-module
    declaration: {displayName: parse, kind: function, location: {uri: "benchmark://source/src/volume.ts", range: {start: {line: 14, character: 16}, end: {line: 14, character: 21}}}}
    expectedUsages:
      - {displayName: parse, kind: function, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 14, character: 19}, end: {line: 14, character: 24}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: parse, kind: function, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 14, character: 19}, end: {line: 14, character: 24}}}}
        expectedDeclaration: {displayName: parse, kind: function, location: {uri: "benchmark://source/src/volume.ts", range: {start: {line: 14, character: 16}, end: {line: 14, character: 21}}}}
    verification: {method: rename_and_run, notes: "Two modules each export parse."}
  - id: typescript-constant-shadowed-in-a-block
    declaration: {displayName: limit, kind: constant, location: {uri: "benchmark://source/src/volume.ts", range: {start: {line: 0, character: 13}, end: {line: 0, character: 18}}}}
    expectedUsages:
      - {displayName: limit, kind: constant, location: {uri: "benchmark://source/src/volume.ts", range: {start: {line: 3, character: 25}, end: {line: 3, character: 30}}}}
      - {displayName: limit, kind: constant, location: {uri: "benchmark://source/src/volume.ts", range: {start: {line: 11, character: 48}, end: {line: 11, character: 53}}}}
      - {displayName: limit, kind: constant, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 14, character: 74}, end: {line: 14, character: 79}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: limit, kind: constant, location: {uri: "benchmark://source/src/volume.ts", range: {start: {line: 3, character: 25}, end: {line: 3, character: 30}}}}
        expectedDeclaration: {displayName: limit, kind: constant, location: {uri: "benchmark://source/src/volume.ts", range: {start: {line: 0, character: 13}, end: {line: 0, character: 18}}}}
    verification: {method: rename_and_run, notes: "A block and a parameter hide the constant."}
  - id: typescript-block-variable-shadowing-a-constant
    declaration: {displayName: limit, kind: variable, location: {uri: "benchmark://source/src/volume.ts", range: {start: {line: 8, character: 10}, end: {line: 8, character: 15}}}}
    expectedUsages:
      - {displayName: limit, kind: variable, location: {uri: "benchmark://source/src/volume.ts", range: {start: {line: 9, character: 11}, end: {line: 9, character: 16}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: limit, kind: variable, location: {uri: "benchmark://source/src/volume.ts", range: {start: {line: 9, character: 11}, end: {line: 9, character: 16}}}}
        expectedDeclaration: {displayName: limit, kind: variable, location: {uri: "benchmark://source/src/volume.ts", range: {start: {line: 8, character: 10}, end: {line: 8, character: 15}}}}
    verification: {method: rename_and_run, notes: "The inner name is not the constant."}
  - id: typescript-same-named-method-on-playlist
    declaration: {displayName: push, kind: method, location: {uri: "benchmark://source/src/lists.ts", range: {start: {line: 23, character: 2}, end: {line: 23, character: 6}}}}
    expectedUsages:
      - {displayName: push, kind: method, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 7, character: 5}, end: {line: 7, character: 9}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: push, kind: method, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 7, character: 5}, end: {line: 7, character: 9}}}}
        expectedDeclaration: {displayName: push, kind: method, location: {uri: "benchmark://source/src/lists.ts", range: {start: {line: 23, character: 2}, end: {line: 23, character: 6}}}}
    verification: {method: rename_and_run, notes: "Playlist and Queue both have push, as arrays do."}
  - id: typescript-same-named-method-on-queue
    declaration: {displayName: push, kind: method, location: {uri: "benchmark://source/src/lists.ts", range: {start: {line: 40, character: 2}, end: {line: 40, character: 6}}}}
    expectedUsages:
      - {displayName: push, kind: method, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 9, character: 6}, end: {line: 9, character: 10}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: push, kind: method, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 9, character: 6}, end: {line: 9, character: 10}}}}
        expectedDeclaration: {displayName: push, kind: method, location: {uri: "benchmark://source/src/lists.ts", range: {start: {line: 40, character: 2}, end: {line: 40, character: 6}}}}
    verification: {method: rename_and_run, notes: "Playlist and Queue both have push, as arrays do."}
  - id: typescript-interface-field
    declaration: {displayName: title, kind: field, location: {uri: "benchmark://source/src/lists.ts", range: {start: {line: 1, character: 2}, end: {line: 1, character: 7}}}}
    expectedUsages:
      - {displayName: title, kind: field, location: {uri: "benchmark://source/src/lists.ts", range: {start: {line: 33, character: 26}, end: {line: 33, character: 31}}}}
      - {displayName: title, kind: field, location: {uri: "benchmark://source/src/text.ts", range: {start: {line: 16, character: 10}, end: {line: 16, character: 15}}}}
      - {displayName: title, kind: field, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 7, character: 12}, end: {line: 7, character: 17}}}}
      - {displayName: title, kind: field, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 22, character: 22}, end: {line: 22, character: 27}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: title, kind: field, location: {uri: "benchmark://source/src/lists.ts", range: {start: {line: 33, character: 26}, end: {line: 33, character: 31}}}}
        expectedDeclaration: {displayName: title, kind: field, location: {uri: "benchmark://source/src/lists.ts", range: {start: {line: 1, character: 2}, end: {line: 1, character: 7}}}}
    verification: {method: rename_and_run, notes: "Object literals and destructuring name the field. Another interface has the same name."}
  - id: typescript-getter-beside-a-local
    declaration: {displayName: length, kind: property, location: {uri: "benchmark://source/src/lists.ts", range: {start: {line: 27, character: 6}, end: {line: 27, character: 12}}}}
    expectedUsages:
      - {displayName: length, kind: property, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 10, character: 17}, end: {line: 10, character: 23}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: length, kind: property, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 10, character: 17}, end: {line: 10, character: 23}}}}
        expectedDeclaration: {displayName: length, kind: property, location: {uri: "benchmark://source/src/lists.ts", range: {start: {line: 27, character: 6}, end: {line: 27, character: 12}}}}
    verification: {method: rename_and_run, notes: "A local has the getter's name."}
  - id: typescript-class-through-a-star-export
    declaration: {displayName: Playlist, kind: class, location: {uri: "benchmark://source/src/lists.ts", range: {start: {line: 12, character: 13}, end: {line: 12, character: 21}}}}
    expectedUsages:
      - {displayName: Playlist, kind: class, location: {uri: "benchmark://source/src/lists.ts", range: {start: {line: 15, character: 19}, end: {line: 15, character: 27}}}}
      - {displayName: Playlist, kind: class, location: {uri: "benchmark://source/src/lists.ts", range: {start: {line: 16, character: 15}, end: {line: 16, character: 23}}}}
      - {displayName: Playlist, kind: class, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 6, character: 12}, end: {line: 6, character: 20}}}}
      - {displayName: Playlist, kind: class, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 6, character: 23}, end: {line: 6, character: 31}}}}
    allowedExtraUsages:
      - {displayName: Playlist, kind: class, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 0, character: 9}, end: {line: 0, character: 17}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Playlist, kind: class, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 6, character: 12}, end: {line: 6, character: 20}}}}
        expectedDeclaration: {displayName: Playlist, kind: class, location: {uri: "benchmark://source/src/lists.ts", range: {start: {line: 12, character: 13}, end: {line: 12, character: 21}}}}
    verification: {method: rename_and_run, notes: "The class reaches its user through export *."}
  - id: typescript-interface-method
    declaration: {displayName: next, kind: method, location: {uri: "benchmark://source/src/lists.ts", range: {start: {line: 9, character: 2}, end: {line: 9, character: 6}}}}
    expectedUsages:
      - {displayName: next, kind: method, location: {uri: "benchmark://source/src/text.ts", range: {start: {line: 17, character: 37}, end: {line: 17, character: 41}}}}
    allowedExtraUsages:
      - {displayName: next, kind: method, location: {uri: "benchmark://source/src/lists.ts", range: {start: {line: 32, character: 2}, end: {line: 32, character: 6}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: next, kind: method, location: {uri: "benchmark://source/src/text.ts", range: {start: {line: 17, character: 37}, end: {line: 17, character: 41}}}}
        expectedDeclaration: {displayName: next, kind: method, location: {uri: "benchmark://source/src/lists.ts", range: {start: {line: 9, character: 2}, end: {line: 9, character: 6}}}}
    verification: {method: rename_and_run, notes: "The implementation is allowed, and a call through the interface is required."}
  - id: typescript-static-method
    declaration: {displayName: create, kind: method, location: {uri: "benchmark://source/src/lists.ts", range: {start: {line: 15, character: 9}, end: {line: 15, character: 15}}}}
    expectedUsages:
      - {displayName: create, kind: method, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 6, character: 32}, end: {line: 6, character: 38}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: create, kind: method, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 6, character: 32}, end: {line: 6, character: 38}}}}
        expectedDeclaration: {displayName: create, kind: method, location: {uri: "benchmark://source/src/lists.ts", range: {start: {line: 15, character: 9}, end: {line: 15, character: 15}}}}
    verification: {method: rename_and_run, notes: "An instance method has the same name."}
  - id: typescript-overloaded-function
    declaration: {displayName: louder, kind: function, location: {uri: "benchmark://source/src/volume.ts", range: {start: {line: 18, character: 16}, end: {line: 18, character: 22}}}}
    expectedUsages:
      - {displayName: louder, kind: function, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 15, character: 19}, end: {line: 15, character: 25}}}}
      - {displayName: louder, kind: function, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 15, character: 37}, end: {line: 15, character: 43}}}}
    allowedExtraUsages:
      - {displayName: louder, kind: function, location: {uri: "benchmark://source/src/volume.ts", range: {start: {line: 19, character: 16}, end: {line: 19, character: 22}}}}
      - {displayName: louder, kind: function, location: {uri: "benchmark://source/src/volume.ts", range: {start: {line: 20, character: 16}, end: {line: 20, character: 22}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: louder, kind: function, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 15, character: 19}, end: {line: 15, character: 25}}}}
        expectedDeclaration: {displayName: louder, kind: function, location: {uri: "benchmark://source/src/volume.ts", range: {start: {line: 18, character: 16}, end: {line: 18, character: 22}}}}
    verification: {method: rename_and_run, notes: "Every signature is allowed."}
  - id: typescript-name-in-strings-and-comments
    declaration: {displayName: banner, kind: function, location: {uri: "benchmark://source/src/text.ts", range: {start: {line: 7, character: 16}, end: {line: 7, character: 22}}}}
    expectedUsages:
      - {displayName: banner, kind: function, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 20, character: 22}, end: {line: 20, character: 28}}}}
      - {displayName: banner, kind: function, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 20, character: 39}, end: {line: 20, character: 45}}}}
    allowedExtraUsages:
      - {displayName: banner, kind: function, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 2, character: 16}, end: {line: 2, character: 22}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: banner, kind: function, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 20, character: 22}, end: {line: 20, character: 28}}}}
        expectedDeclaration: {displayName: banner, kind: function, location: {uri: "benchmark://source/src/text.ts", range: {start: {line: 7, character: 16}, end: {line: 7, character: 22}}}}
    verification: {method: rename_and_run, notes: "Only the calls count, one of them inside a template."}
  - id: typescript-after-characters-outside-the-basic-plane
    declaration: {displayName: badge, kind: function, location: {uri: "benchmark://source/src/text.ts", range: {start: {line: 11, character: 16}, end: {line: 11, character: 21}}}}
    expectedUsages:
      - {displayName: badge, kind: function, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 21, character: 28}, end: {line: 21, character: 33}}}}
      - {displayName: badge, kind: function, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 21, character: 47}, end: {line: 21, character: 52}}}}
    allowedExtraUsages:
      - {displayName: badge, kind: function, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 2, character: 9}, end: {line: 2, character: 14}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: badge, kind: function, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 21, character: 28}, end: {line: 21, character: 33}}}}
        expectedDeclaration: {displayName: badge, kind: function, location: {uri: "benchmark://source/src/text.ts", range: {start: {line: 11, character: 16}, end: {line: 11, character: 21}}}}
    verification: {method: rename_and_run, notes: "Emoji precede the name on its line."}
  - id: typescript-type-beside-a-value
    declaration: {displayName: Level, kind: type, location: {uri: "benchmark://source/src/volume.ts", range: {start: {line: 27, character: 12}, end: {line: 27, character: 17}}}}
    expectedUsages:
      - {displayName: Level, kind: type, location: {uri: "benchmark://source/src/volume.ts", range: {start: {line: 29, character: 20}, end: {line: 29, character: 25}}}}
      - {displayName: Level, kind: type, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 16, character: 20}, end: {line: 16, character: 25}}}}
    verification: {method: rename_and_run, notes: "A constant has the type's name."}
  - id: typescript-enum-member
    declaration: {displayName: "Off", kind: constant, location: {uri: "benchmark://source/src/volume.ts", range: {start: {line: 24, character: 21}, end: {line: 24, character: 24}}}}
    expectedUsages:
      - {displayName: "Off", kind: constant, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 17, character: 33}, end: {line: 17, character: 36}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: "Off", kind: constant, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 17, character: 33}, end: {line: 17, character: 36}}}}
        expectedDeclaration: {displayName: "Off", kind: constant, location: {uri: "benchmark://source/src/volume.ts", range: {start: {line: 24, character: 21}, end: {line: 24, character: 24}}}}
    verification: {method: rename_and_run, notes: "Two enums have a member Off."}
  - id: typescript-unused-function
    declaration: {displayName: reset, kind: function, location: {uri: "benchmark://source/src/volume.ts", range: {start: {line: 32, character: 16}, end: {line: 32, character: 21}}}}
    expectedUsages: []
    verification: {method: rename_and_run, notes: "Its name occurs only as a method and in text."}
  - id: typescript-type-of-an-inferred-variable
    declaration: {displayName: Queue, kind: class, location: {uri: "benchmark://source/src/lists.ts", range: {start: {line: 37, character: 13}, end: {line: 37, character: 18}}}}
    expectedUsages:
      - {displayName: Queue, kind: class, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 8, character: 18}, end: {line: 8, character: 23}}}}
    allowedExtraUsages:
      - {displayName: Queue, kind: class, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 0, character: 19}, end: {line: 0, character: 24}}}}
    typeLookups:
      - expression: {displayName: queue, kind: variable, location: {uri: "benchmark://source/src/main.ts", range: {start: {line: 9, character: 0}, end: {line: 9, character: 5}}}}
        expectedType: {displayName: Queue, kind: class, location: {uri: "benchmark://source/src/lists.ts", range: {start: {line: 37, character: 13}, end: {line: 37, character: 18}}}}
    verification: {method: rename_and_run, notes: "The variable has no annotation."}
