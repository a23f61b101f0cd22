# Model-labelled, and checked by renaming and running: benchmarks/usages_labels.py --suite hard.
schemaVersion: 2
language: typescript
source: {kind: fixture, path: fixtures/typescript}
corpus: {partition: development, selection: analyzer_informed}
groundTruth: {status: legacy_unattributed, reviewers: []}
referencePolicy: bindings_optional
positionEncoding: utf-32
cases:
  - id: parameter-property
    declaration: {displayName: seats, kind: property, location: {uri: "benchmark://source/packages/core/src/halls.ts", range: {start: {line: 7, character: 23}, end: {line: 7, character: 28}}}}
    expectedUsages:
      - {displayName: seats, kind: property, location: {uri: "benchmark://source/packages/core/src/halls.ts", range: {start: {line: 8, character: 30}, end: {line: 8, character: 35}}}}
      - {displayName: seats, kind: property, location: {uri: "benchmark://source/packages/core/src/halls.ts", range: {start: {line: 13, character: 16}, end: {line: 13, character: 21}}}}
      - {displayName: seats, kind: property, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 40, character: 12}, end: {line: 40, character: 17}}}}
    verification: {method: rename_and_run, notes: "Declared in a constructor, and read by destructuring."}
  - id: property-in-patterns
    declaration: {displayName: title, kind: property, location: {uri: "benchmark://source/packages/core/src/films.ts", range: {start: {line: 1, character: 2}, end: {line: 1, character: 7}}}}
    expectedUsages:
      - {displayName: title, kind: property, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 4, character: 21}, end: {line: 4, character: 26}}}}
      - {displayName: title, kind: property, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 8, character: 18}, end: {line: 8, character: 23}}}}
      - {displayName: title, kind: property, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 10, character: 5}, end: {line: 10, character: 10}}}}
      - {displayName: title, kind: property, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 11, character: 15}, end: {line: 11, character: 20}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: title, kind: property, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 8, character: 18}, end: {line: 8, character: 23}}}}
        expectedDeclaration: {displayName: title, kind: property, location: {uri: "benchmark://source/packages/core/src/films.ts", range: {start: {line: 1, character: 2}, end: {line: 1, character: 7}}}}
    verification: {method: rename_and_run, notes: "Nested patterns, a loop and an assignment, beside another interface's."}
  - id: property-through-utility-types
    declaration: {displayName: minutes, kind: property, location: {uri: "benchmark://source/packages/core/src/films.ts", range: {start: {line: 2, character: 2}, end: {line: 2, character: 9}}}}
    expectedUsages:
      - {displayName: minutes, kind: property, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 4, character: 36}, end: {line: 4, character: 43}}}}
      - {displayName: minutes, kind: property, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 19, character: 33}, end: {line: 19, character: 40}}}}
      - {displayName: minutes, kind: property, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 19, character: 48}, end: {line: 19, character: 55}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: minutes, kind: property, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 19, character: 33}, end: {line: 19, character: 40}}}}
        expectedDeclaration: {displayName: minutes, kind: property, location: {uri: "benchmark://source/packages/core/src/films.ts", range: {start: {line: 2, character: 2}, end: {line: 2, character: 9}}}}
    verification: {method: rename_and_run, notes: "Partial and Readonly generate the members."}
  - id: property-through-a-key-filter
    declaration: {displayName: rating, kind: property, location: {uri: "benchmark://source/packages/core/src/films.ts", range: {start: {line: 3, character: 2}, end: {line: 3, character: 8}}}}
    expectedUsages:
      - {displayName: rating, kind: property, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 4, character: 49}, end: {line: 4, character: 55}}}}
      - {displayName: rating, kind: property, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 20, character: 57}, end: {line: 20, character: 63}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: rating, kind: property, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 20, character: 57}, end: {line: 20, character: 63}}}}
        expectedDeclaration: {displayName: rating, kind: property, location: {uri: "benchmark://source/packages/core/src/films.ts", range: {start: {line: 3, character: 2}, end: {line: 3, character: 8}}}}
    verification: {method: rename_and_run, notes: "A mapped type with an as clause generates the members."}
  - id: key-of-a-record-over-keyof
    declaration: {displayName: popcorn, kind: property, location: {uri: "benchmark://source/packages/core/src/films.ts", range: {start: {line: 15, character: 2}, end: {line: 15, character: 9}}}}
    expectedUsages:
      - {displayName: popcorn, kind: property, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 22, character: 52}, end: {line: 22, character: 59}}}}
      - {displayName: popcorn, kind: property, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 23, character: 46}, end: {line: 23, character: 53}}}}
      - {displayName: popcorn, kind: property, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 23, character: 68}, end: {line: 23, character: 75}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: popcorn, kind: property, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 23, character: 68}, end: {line: 23, character: 75}}}}
        expectedDeclaration: {displayName: popcorn, kind: property, location: {uri: "benchmark://source/packages/core/src/films.ts", range: {start: {line: 15, character: 2}, end: {line: 15, character: 9}}}}
    verification: {method: rename_and_run, notes: "Record of keyof generates the members."}
  - id: decorator
    declaration: {displayName: timed, kind: function, location: {uri: "benchmark://source/packages/core/src/halls.ts", range: {start: {line: 0, character: 16}, end: {line: 0, character: 21}}}}
    expectedUsages:
      - {displayName: timed, kind: function, location: {uri: "benchmark://source/packages/core/src/halls.ts", range: {start: {line: 11, character: 3}, end: {line: 11, character: 8}}}}
      - {displayName: timed, kind: function, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 38, character: 8}, end: {line: 38, character: 13}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: timed, kind: function, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 38, character: 8}, end: {line: 38, character: 13}}}}
        expectedDeclaration: {displayName: timed, kind: function, location: {uri: "benchmark://source/packages/core/src/halls.ts", range: {start: {line: 0, character: 16}, end: {line: 0, character: 21}}}}
    verification: {method: rename_and_run, notes: "Applied to a method and, from a namespace, to a getter."}
  - id: property-of-one-union-member
    declaration: {displayName: amount, kind: property, location: {uri: "benchmark://source/packages/core/src/films.ts", range: {start: {line: 22, character: 2}, end: {line: 22, character: 8}}}}
    expectedUsages:
      - {displayName: amount, kind: property, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 29, character: 39}, end: {line: 29, character: 45}}}}
      - {displayName: amount, kind: property, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 31, character: 43}, end: {line: 31, character: 49}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: amount, kind: property, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 29, character: 39}, end: {line: 29, character: 45}}}}
        expectedDeclaration: {displayName: amount, kind: property, location: {uri: "benchmark://source/packages/core/src/films.ts", range: {start: {line: 22, character: 2}, end: {line: 22, character: 8}}}}
    verification: {method: rename_and_run, notes: "Narrowing tells it from the other member's."}
  - id: method-of-an-augmentation
    declaration: {displayName: open, kind: method, location: {uri: "benchmark://source/packages/app/src/opening.ts", range: {start: {line: 4, character: 4}, end: {line: 4, character: 8}}}}
    expectedUsages:
      - {displayName: open, kind: method, location: {uri: "benchmark://source/packages/app/src/opening.ts", range: {start: {line: 9, character: 16}, end: {line: 9, character: 20}}}}
      - {displayName: open, kind: method, location: {uri: "benchmark://source/packages/app/src/opening.ts", range: {start: {line: 13, character: 35}, end: {line: 13, character: 39}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: open, kind: method, location: {uri: "benchmark://source/packages/app/src/opening.ts", range: {start: {line: 9, character: 16}, end: {line: 9, character: 20}}}}
        expectedDeclaration: {displayName: open, kind: method, location: {uri: "benchmark://source/packages/app/src/opening.ts", range: {start: {line: 4, character: 4}, end: {line: 4, character: 8}}}}
    verification: {method: rename_and_run, notes: "Another package adds it to an interface."}
  - id: enum-member-as-a-key-and-a-type
    declaration: {displayName: Wide, kind: constant, location: {uri: "benchmark://source/packages/core/src/films.ts", range: {start: {line: 32, character: 2}, end: {line: 32, character: 6}}}}
    expectedUsages:
      - {displayName: Wide, kind: constant, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 34, character: 53}, end: {line: 34, character: 57}}}}
      - {displayName: Wide, kind: constant, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 35, character: 28}, end: {line: 35, character: 32}}}}
      - {displayName: Wide, kind: constant, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 35, character: 47}, end: {line: 35, character: 51}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Wide, kind: constant, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 34, character: 53}, end: {line: 34, character: 57}}}}
        expectedDeclaration: {displayName: Wide, kind: constant, location: {uri: "benchmark://source/packages/core/src/films.ts", range: {start: {line: 32, character: 2}, end: {line: 32, character: 6}}}}
    verification: {method: rename_and_run, notes: "A computed key, a type and a qualified import."}
  - id: private-name
    declaration: {displayName: "#booked", kind: field, location: {uri: "benchmark://source/packages/core/src/halls.ts", range: {start: {line: 5, character: 2}, end: {line: 5, character: 9}}}}
    expectedUsages:
      - {displayName: "#booked", kind: field, location: {uri: "benchmark://source/packages/core/src/halls.ts", range: {start: {line: 8, character: 9}, end: {line: 8, character: 16}}}}
      - {displayName: "#booked", kind: field, location: {uri: "benchmark://source/packages/core/src/halls.ts", range: {start: {line: 13, character: 31}, end: {line: 13, character: 38}}}}
      - {displayName: "#booked", kind: field, location: {uri: "benchmark://source/packages/core/src/halls.ts", range: {start: {line: 21, character: 11}, end: {line: 21, character: 18}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: "#booked", kind: field, location: {uri: "benchmark://source/packages/core/src/halls.ts", range: {start: {line: 13, character: 31}, end: {line: 13, character: 38}}}}
        expectedDeclaration: {displayName: "#booked", kind: field, location: {uri: "benchmark://source/packages/core/src/halls.ts", range: {start: {line: 5, character: 2}, end: {line: 5, character: 9}}}}
    verification: {method: rename_and_run, notes: "A brand check, beside a nested class's own private name."}
  - id: function-through-a-dynamic-import
    declaration: {displayName: premiere, kind: function, location: {uri: "benchmark://source/packages/core/src/prices.ts", range: {start: {line: 4, character: 16}, end: {line: 4, character: 24}}}}
    expectedUsages:
      - {displayName: premiere, kind: function, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 51, character: 10}, end: {line: 51, character: 18}}}}
      - {displayName: premiere, kind: function, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 52, character: 47}, end: {line: 52, character: 55}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: premiere, kind: function, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 51, character: 10}, end: {line: 51, character: 18}}}}
        expectedDeclaration: {displayName: premiere, kind: function, location: {uri: "benchmark://source/packages/core/src/prices.ts", range: {start: {line: 4, character: 16}, end: {line: 4, character: 24}}}}
    verification: {method: rename_and_run, notes: "Also through an import type."}
  - id: function-across-packages
    declaration: {displayName: matinee, kind: function, location: {uri: "benchmark://source/packages/core/src/prices.ts", range: {start: {line: 0, character: 16}, end: {line: 0, character: 23}}}}
    expectedUsages:
      - {displayName: matinee, kind: function, location: {uri: "benchmark://source/packages/core/src/prices.ts", range: {start: {line: 5, character: 9}, end: {line: 5, character: 16}}}}
      - {displayName: matinee, kind: function, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 53, character: 22}, end: {line: 53, character: 29}}}}
      - {displayName: matinee, kind: function, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 53, character: 48}, end: {line: 53, character: 55}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: matinee, kind: function, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 53, character: 22}, end: {line: 53, character: 29}}}}
        expectedDeclaration: {displayName: matinee, kind: function, location: {uri: "benchmark://source/packages/core/src/prices.ts", range: {start: {line: 0, character: 16}, end: {line: 0, character: 23}}}}
    verification: {method: rename_and_run, notes: "Through a path mapping and a namespace re-export."}
  - id: property-as-an-attribute
    declaration: {displayName: caption, kind: property, location: {uri: "benchmark://source/packages/app/src/board.tsx", range: {start: {line: 10, character: 2}, end: {line: 10, character: 9}}}}
    expectedUsages:
      - {displayName: caption, kind: property, location: {uri: "benchmark://source/packages/app/src/board.tsx", range: {start: {line: 14, character: 30}, end: {line: 14, character: 37}}}}
      - {displayName: caption, kind: property, location: {uri: "benchmark://source/packages/app/src/board.tsx", range: {start: {line: 17, character: 32}, end: {line: 17, character: 39}}}}
      - {displayName: caption, kind: property, location: {uri: "benchmark://source/packages/app/src/board.tsx", range: {start: {line: 17, character: 68}, end: {line: 17, character: 75}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: caption, kind: property, location: {uri: "benchmark://source/packages/app/src/board.tsx", range: {start: {line: 17, character: 32}, end: {line: 17, character: 39}}}}
        expectedDeclaration: {displayName: caption, kind: property, location: {uri: "benchmark://source/packages/app/src/board.tsx", range: {start: {line: 10, character: 2}, end: {line: 10, character: 9}}}}
    verification: {method: rename_and_run, notes: "Attributes of a component, beside those of an element."}
  - id: property-in-checked-javascript
    declaration: {displayName: year, kind: property, location: {uri: "benchmark://source/packages/core/src/films.ts", range: {start: {line: 4, character: 2}, end: {line: 4, character: 6}}}}
    expectedUsages:
      - {displayName: year, kind: property, location: {uri: "benchmark://source/packages/app/src/archive.js", range: {start: {line: 2, character: 46}, end: {line: 2, character: 50}}}}
      - {displayName: year, kind: property, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 4, character: 60}, end: {line: 4, character: 64}}}}
      - {displayName: year, kind: property, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 25, character: 8}, end: {line: 25, character: 12}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: year, kind: property, location: {uri: "benchmark://source/packages/app/src/archive.js", range: {start: {line: 2, character: 46}, end: {line: 2, character: 50}}}}
        expectedDeclaration: {displayName: year, kind: property, location: {uri: "benchmark://source/packages/core/src/films.ts", range: {start: {line: 4, character: 2}, end: {line: 4, character: 6}}}}
    verification: {method: rename_and_run, notes: "The type comes from a JSDoc comment."}
  - id: property-through-a-spread
    declaration: {displayName: studio, kind: property, location: {uri: "benchmark://source/packages/core/src/films.ts", range: {start: {line: 5, character: 2}, end: {line: 5, character: 8}}}}
    expectedUsages:
      - {displayName: studio, kind: property, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 4, character: 72}, end: {line: 4, character: 78}}}}
      - {displayName: studio, kind: property, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 26, character: 47}, end: {line: 26, character: 53}}}}
      - {displayName: studio, kind: property, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 26, character: 63}, end: {line: 26, character: 69}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: studio, kind: property, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 26, character: 47}, end: {line: 26, character: 53}}}}
        expectedDeclaration: {displayName: studio, kind: property, location: {uri: "benchmark://source/packages/core/src/films.ts", range: {start: {line: 5, character: 2}, end: {line: 5, character: 8}}}}
    verification: {method: rename_and_run, notes: "Read from a spread copy and from a rest pattern."}
  - id: method-through-inference
    declaration: {displayName: book, kind: method, location: {uri: "benchmark://source/packages/core/src/halls.ts", range: {start: {line: 12, character: 2}, end: {line: 12, character: 6}}}}
    expectedUsages:
      - {displayName: book, kind: method, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 47, character: 82}, end: {line: 47, character: 86}}}}
      - {displayName: book, kind: method, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 48, character: 68}, end: {line: 48, character: 72}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: book, kind: method, location: {uri: "benchmark://source/packages/app/src/main.ts", range: {start: {line: 47, character: 82}, end: {line: 47, character: 86}}}}
        expectedDeclaration: {displayName: book, kind: method, location: {uri: "benchmark://source/packages/core/src/halls.ts", range: {start: {line: 12, character: 2}, end: {line: 12, character: 6}}}}
    verification: {method: rename_and_run, notes: "The type comes from a conditional type and a generic callback."}
