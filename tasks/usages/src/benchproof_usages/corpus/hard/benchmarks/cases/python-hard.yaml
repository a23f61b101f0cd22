# Model-labelled, and checked by renaming and running: benchmarks/usages_labels.py --suite hard.
schemaVersion: 2
language: python
source: {kind: fixture, path: fixtures/.python}
corpus: {partition: development, selection: analyzer_informed}
groundTruth: {status: legacy_unattributed, reviewers: []}
referencePolicy: bindings_optional
positionEncoding: utf-32
cases:
  - id: field-in-a-class-pattern
    declaration: {displayName: stock, kind: field, location: {uri: "benchmark://source/orchard/trees.py", range: {start: {line: 20, character: 4}, end: {line: 20, character: 9}}}}
    expectedUsages:
      - {displayName: stock, kind: field, location: {uri: "benchmark://source/orchard/trees.py", range: {start: {line: 44, character: 19}, end: {line: 44, character: 24}}}}
      - {displayName: stock, kind: field, location: {uri: "benchmark://source/orchard/trees.py", range: {start: {line: 46, character: 20}, end: {line: 46, character: 25}}}}
      - {displayName: stock, kind: field, location: {uri: "benchmark://source/main.py", range: {start: {line: 11, character: 29}, end: {line: 11, character: 34}}}}
      - {displayName: stock, kind: field, location: {uri: "benchmark://source/main.py", range: {start: {line: 13, character: 62}, end: {line: 13, character: 67}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: stock, kind: field, location: {uri: "benchmark://source/orchard/trees.py", range: {start: {line: 44, character: 19}, end: {line: 44, character: 24}}}}
        expectedDeclaration: {displayName: stock, kind: field, location: {uri: "benchmark://source/orchard/trees.py", range: {start: {line: 20, character: 4}, end: {line: 20, character: 9}}}}
    verification: {method: rename_and_run, notes: "A dataclass's field as a keyword and in patterns, beside another class's of the same name."}
  - id: inherited-field-as-a-keyword
    declaration: {displayName: variety, kind: field, location: {uri: "benchmark://source/orchard/trees.py", range: {start: {line: 14, character: 4}, end: {line: 14, character: 11}}}}
    expectedUsages:
      - {displayName: variety, kind: field, location: {uri: "benchmark://source/main.py", range: {start: {line: 11, character: 13}, end: {line: 11, character: 20}}}}
      - {displayName: variety, kind: field, location: {uri: "benchmark://source/main.py", range: {start: {line: 15, character: 17}, end: {line: 15, character: 24}}}}
      - {displayName: variety, kind: field, location: {uri: "benchmark://source/main.py", range: {start: {line: 15, character: 71}, end: {line: 15, character: 78}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: variety, kind: field, location: {uri: "benchmark://source/main.py", range: {start: {line: 11, character: 13}, end: {line: 11, character: 20}}}}
        expectedDeclaration: {displayName: variety, kind: field, location: {uri: "benchmark://source/orchard/trees.py", range: {start: {line: 14, character: 4}, end: {line: 14, character: 11}}}}
    verification: {method: rename_and_run, notes: "The generated constructor of a subclass takes the field."}
  - id: field-through-replace
    declaration: {displayName: age, kind: field, location: {uri: "benchmark://source/orchard/trees.py", range: {start: {line: 15, character: 4}, end: {line: 15, character: 7}}}}
    expectedUsages:
      - {displayName: age, kind: field, location: {uri: "benchmark://source/orchard/trees.py", range: {start: {line: 39, character: 25}, end: {line: 39, character: 28}}}}
      - {displayName: age, kind: field, location: {uri: "benchmark://source/orchard/trees.py", range: {start: {line: 39, character: 34}, end: {line: 39, character: 37}}}}
      - {displayName: age, kind: field, location: {uri: "benchmark://source/main.py", range: {start: {line: 15, character: 34}, end: {line: 15, character: 37}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: age, kind: field, location: {uri: "benchmark://source/orchard/trees.py", range: {start: {line: 39, character: 25}, end: {line: 39, character: 28}}}}
        expectedDeclaration: {displayName: age, kind: field, location: {uri: "benchmark://source/orchard/trees.py", range: {start: {line: 15, character: 4}, end: {line: 15, character: 7}}}}
    verification: {method: rename_and_run, notes: "dataclasses.replace takes the field as a keyword."}
  - id: named-tuple-field
    declaration: {displayName: weight, kind: field, location: {uri: "benchmark://source/orchard/trees.py", range: {start: {line: 30, character: 4}, end: {line: 30, character: 10}}}}
    expectedUsages:
      - {displayName: weight, kind: field, location: {uri: "benchmark://source/main.py", range: {start: {line: 17, character: 14}, end: {line: 17, character: 20}}}}
      - {displayName: weight, kind: field, location: {uri: "benchmark://source/main.py", range: {start: {line: 18, character: 21}, end: {line: 18, character: 27}}}}
      - {displayName: weight, kind: field, location: {uri: "benchmark://source/main.py", range: {start: {line: 18, character: 32}, end: {line: 18, character: 38}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: weight, kind: field, location: {uri: "benchmark://source/main.py", range: {start: {line: 17, character: 14}, end: {line: 17, character: 20}}}}
        expectedDeclaration: {displayName: weight, kind: field, location: {uri: "benchmark://source/orchard/trees.py", range: {start: {line: 30, character: 4}, end: {line: 30, character: 10}}}}
    verification: {method: rename_and_run, notes: "As a keyword of the constructor and of _replace."}
  - id: typed-dict-key-as-a-keyword
    declaration: {displayName: weight, kind: field, location: {uri: "benchmark://source/orchard/trees.py", range: {start: {line: 35, character: 4}, end: {line: 35, character: 10}}}}
    expectedUsages:
      - {displayName: weight, kind: field, location: {uri: "benchmark://source/main.py", range: {start: {line: 19, character: 12}, end: {line: 19, character: 18}}}}
      - {displayName: weight, kind: field, location: {uri: "benchmark://source/main.py", range: {start: {line: 19, character: 37}, end: {line: 19, character: 43}}}}
    allowedExtraUsages:
      - {displayName: weight, kind: field, location: {uri: "benchmark://source/orchard/trees.py", range: {start: {line: 56, character: 18}, end: {line: 56, character: 24}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: weight, kind: field, location: {uri: "benchmark://source/main.py", range: {start: {line: 19, character: 12}, end: {line: 19, character: 18}}}}
        expectedDeclaration: {displayName: weight, kind: field, location: {uri: "benchmark://source/orchard/trees.py", range: {start: {line: 35, character: 4}, end: {line: 35, character: 10}}}}
    verification: {method: rename_and_run, notes: "Also through Unpack. The key in quotes may be listed."}
  - id: enum-member-in-a-pattern
    declaration: {displayName: RIPE, kind: constant, location: {uri: "benchmark://source/orchard/trees.py", range: {start: {line: 9, character: 4}, end: {line: 9, character: 8}}}}
    expectedUsages:
      - {displayName: RIPE, kind: constant, location: {uri: "benchmark://source/orchard/trees.py", range: {start: {line: 50, character: 19}, end: {line: 50, character: 23}}}}
      - {displayName: RIPE, kind: constant, location: {uri: "benchmark://source/orchard/trees.py", range: {start: {line: 50, character: 33}, end: {line: 50, character: 37}}}}
      - {displayName: RIPE, kind: constant, location: {uri: "benchmark://source/main.py", range: {start: {line: 14, character: 21}, end: {line: 14, character: 25}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: RIPE, kind: constant, location: {uri: "benchmark://source/orchard/trees.py", range: {start: {line: 50, character: 19}, end: {line: 50, character: 23}}}}
        expectedDeclaration: {displayName: RIPE, kind: constant, location: {uri: "benchmark://source/orchard/trees.py", range: {start: {line: 9, character: 4}, end: {line: 9, character: 8}}}}
    verification: {method: rename_and_run, notes: "Value patterns, beside a constant of the same name."}
  - id: keyword-through-a-decorator
    declaration: {displayName: dose, kind: variable, location: {uri: "benchmark://source/orchard/tools.py", range: {start: {line: 69, character: 21}, end: {line: 69, character: 25}}}}
    expectedUsages:
      - {displayName: dose, kind: variable, location: {uri: "benchmark://source/orchard/tools.py", range: {start: {line: 70, character: 18}, end: {line: 70, character: 22}}}}
      - {displayName: dose, kind: variable, location: {uri: "benchmark://source/market/stalls/winter.py", range: {start: {line: 5, character: 46}, end: {line: 5, character: 50}}}}
      - {displayName: dose, kind: variable, location: {uri: "benchmark://source/main.py", range: {start: {line: 26, character: 69}, end: {line: 26, character: 73}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: dose, kind: variable, location: {uri: "benchmark://source/main.py", range: {start: {line: 26, character: 69}, end: {line: 26, character: 73}}}}
        expectedDeclaration: {displayName: dose, kind: variable, location: {uri: "benchmark://source/orchard/tools.py", range: {start: {line: 69, character: 21}, end: {line: 69, character: 25}}}}
    verification: {method: rename_and_run, notes: "A decorator that keeps the signature with ParamSpec."}
  - id: method-of-a-managed-value
    declaration: {displayName: latch, kind: method, location: {uri: "benchmark://source/orchard/tools.py", range: {start: {line: 9, character: 8}, end: {line: 9, character: 13}}}}
    expectedUsages:
      - {displayName: latch, kind: method, location: {uri: "benchmark://source/main.py", range: {start: {line: 22, character: 15}, end: {line: 22, character: 20}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: latch, kind: method, location: {uri: "benchmark://source/main.py", range: {start: {line: 22, character: 15}, end: {line: 22, character: 20}}}}
        expectedDeclaration: {displayName: latch, kind: method, location: {uri: "benchmark://source/orchard/tools.py", range: {start: {line: 9, character: 8}, end: {line: 9, character: 13}}}}
    verification: {method: rename_and_run, notes: "The type comes through contextmanager."}
  - id: property-with-a-setter
    declaration: {displayName: level, kind: property, location: {uri: "benchmark://source/orchard/tools.py", range: {start: {line: 36, character: 8}, end: {line: 36, character: 13}}}}
    expectedUsages:
      - {displayName: level, kind: property, location: {uri: "benchmark://source/orchard/tools.py", range: {start: {line: 39, character: 5}, end: {line: 39, character: 10}}}}
      - {displayName: level, kind: property, location: {uri: "benchmark://source/orchard/tools.py", range: {start: {line: 49, character: 20}, end: {line: 49, character: 25}}}}
      - {displayName: level, kind: property, location: {uri: "benchmark://source/main.py", range: {start: {line: 25, character: 5}, end: {line: 25, character: 10}}}}
      - {displayName: level, kind: property, location: {uri: "benchmark://source/main.py", range: {start: {line: 27, character: 32}, end: {line: 27, character: 37}}}}
      - {displayName: level, kind: property, location: {uri: "benchmark://source/main.py", range: {start: {line: 27, character: 56}, end: {line: 27, character: 61}}}}
    allowedExtraUsages:
      - {displayName: level, kind: property, location: {uri: "benchmark://source/orchard/tools.py", range: {start: {line: 40, character: 8}, end: {line: 40, character: 13}}}}
    verification: {method: rename_and_run, notes: "The setter's decorator, and an augmented assignment."}
  - id: attribute-through-generics
    declaration: {displayName: height, kind: field, location: {uri: "benchmark://source/orchard/tools.py", range: {start: {line: 59, character: 13}, end: {line: 59, character: 19}}}}
    expectedUsages:
      - {displayName: height, kind: field, location: {uri: "benchmark://source/main.py", range: {start: {line: 31, character: 22}, end: {line: 31, character: 28}}}}
      - {displayName: height, kind: field, location: {uri: "benchmark://source/main.py", range: {start: {line: 31, character: 62}, end: {line: 31, character: 68}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: height, kind: field, location: {uri: "benchmark://source/main.py", range: {start: {line: 31, character: 62}, end: {line: 31, character: 68}}}}
        expectedDeclaration: {displayName: height, kind: field, location: {uri: "benchmark://source/orchard/tools.py", range: {start: {line: 59, character: 13}, end: {line: 59, character: 19}}}}
    verification: {method: rename_and_run, notes: "The type comes through a generic class and an inferred lambda."}
  - id: method-after-self
    declaration: {displayName: spray, kind: method, location: {uri: "benchmark://source/orchard/tools.py", range: {start: {line: 48, character: 8}, end: {line: 48, character: 13}}}}
    expectedUsages:
      - {displayName: spray, kind: method, location: {uri: "benchmark://source/main.py", range: {start: {line: 26, character: 19}, end: {line: 26, character: 24}}}}
      - {displayName: spray, kind: method, location: {uri: "benchmark://source/main.py", range: {start: {line: 26, character: 51}, end: {line: 26, character: 56}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: spray, kind: method, location: {uri: "benchmark://source/main.py", range: {start: {line: 26, character: 19}, end: {line: 26, character: 24}}}}
        expectedDeclaration: {displayName: spray, kind: method, location: {uri: "benchmark://source/orchard/tools.py", range: {start: {line: 48, character: 8}, end: {line: 48, character: 13}}}}
    verification: {method: rename_and_run, notes: "A chain of inherited methods that return Self."}
  - id: field-of-a-dataclass-transform
    declaration: {displayName: height, kind: field, location: {uri: "benchmark://source/orchard/tools.py", range: {start: {line: 64, character: 4}, end: {line: 64, character: 10}}}}
    expectedUsages:
      - {displayName: height, kind: field, location: {uri: "benchmark://source/main.py", range: {start: {line: 30, character: 19}, end: {line: 30, character: 25}}}}
      - {displayName: height, kind: field, location: {uri: "benchmark://source/main.py", range: {start: {line: 32, character: 37}, end: {line: 32, character: 43}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: height, kind: field, location: {uri: "benchmark://source/main.py", range: {start: {line: 30, character: 19}, end: {line: 30, character: 25}}}}
        expectedDeclaration: {displayName: height, kind: field, location: {uri: "benchmark://source/orchard/tools.py", range: {start: {line: 64, character: 4}, end: {line: 64, character: 10}}}}
    verification: {method: rename_and_run, notes: "The constructor is generated by the project's own decorator."}
  - id: method-through-a-descriptor
    declaration: {displayName: latch, kind: method, location: {uri: "benchmark://source/orchard/tools.py", range: {start: {line: 14, character: 8}, end: {line: 14, character: 13}}}}
    expectedUsages:
      - {displayName: latch, kind: method, location: {uri: "benchmark://source/main.py", range: {start: {line: 22, character: 37}, end: {line: 22, character: 42}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: latch, kind: method, location: {uri: "benchmark://source/main.py", range: {start: {line: 22, character: 37}, end: {line: 22, character: 42}}}}
        expectedDeclaration: {displayName: latch, kind: method, location: {uri: "benchmark://source/orchard/tools.py", range: {start: {line: 14, character: 8}, end: {line: 14, character: 13}}}}
    verification: {method: rename_and_run, notes: "The type comes from __get__."}
  - id: function-in-other-branches
    declaration: {displayName: drive, kind: function, location: {uri: "benchmark://source/orchard/tools.py", range: {start: {line: 77, character: 4}, end: {line: 77, character: 9}}}}
    expectedUsages:
      - {displayName: drive, kind: function, location: {uri: "benchmark://source/orchard/tools.py", range: {start: {line: 83, character: 15}, end: {line: 83, character: 20}}}}
      - {displayName: drive, kind: function, location: {uri: "benchmark://source/orchard/tools.py", range: {start: {line: 90, character: 13}, end: {line: 90, character: 18}}}}
    verification: {method: rename_and_run, notes: "Used on another platform, and where TYPE_CHECKING is false."}
  - id: function-across-packages
    declaration: {displayName: prune, kind: function, location: {uri: "benchmark://source/orchard/tools.py", range: {start: {line: 73, character: 4}, end: {line: 73, character: 9}}}}
    expectedUsages:
      - {displayName: prune, kind: function, location: {uri: "benchmark://source/market/stalls/winter.py", range: {start: {line: 5, character: 12}, end: {line: 5, character: 17}}}}
      - {displayName: prune, kind: function, location: {uri: "benchmark://source/market/stalls/winter.py", range: {start: {line: 5, character: 27}, end: {line: 5, character: 32}}}}
      - {displayName: prune, kind: function, location: {uri: "benchmark://source/main.py", range: {start: {line: 34, character: 37}, end: {line: 34, character: 42}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: prune, kind: function, location: {uri: "benchmark://source/market/stalls/winter.py", range: {start: {line: 5, character: 12}, end: {line: 5, character: 17}}}}
        expectedDeclaration: {displayName: prune, kind: function, location: {uri: "benchmark://source/orchard/tools.py", range: {start: {line: 73, character: 4}, end: {line: 73, character: 9}}}}
    verification: {method: rename_and_run, notes: "Through a star import, a re-export and a namespace package."}
  - id: constructor-parameter-as-a-keyword
    declaration: {displayName: litres, kind: variable, location: {uri: "benchmark://source/orchard/tools.py", range: {start: {line: 28, character: 23}, end: {line: 28, character: 29}}}}
    expectedUsages:
      - {displayName: litres, kind: variable, location: {uri: "benchmark://source/orchard/tools.py", range: {start: {line: 29, character: 23}, end: {line: 29, character: 29}}}}
      - {displayName: litres, kind: variable, location: {uri: "benchmark://source/orchard/tools.py", range: {start: {line: 33, character: 19}, end: {line: 33, character: 25}}}}
      - {displayName: litres, kind: variable, location: {uri: "benchmark://source/orchard/tools.py", range: {start: {line: 54, character: 25}, end: {line: 54, character: 31}}}}
      - {displayName: litres, kind: variable, location: {uri: "benchmark://source/main.py", range: {start: {line: 24, character: 15}, end: {line: 24, character: 21}}}}
      - {displayName: litres, kind: variable, location: {uri: "benchmark://source/main.py", range: {start: {line: 27, character: 20}, end: {line: 27, character: 26}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: litres, kind: variable, location: {uri: "benchmark://source/main.py", range: {start: {line: 24, character: 15}, end: {line: 24, character: 21}}}}
        expectedDeclaration: {displayName: litres, kind: variable, location: {uri: "benchmark://source/orchard/tools.py", range: {start: {line: 28, character: 23}, end: {line: 28, character: 29}}}}
    verification: {method: rename_and_run, notes: "Through a subclass, cls, super and partial."}
