# Model-labelled, and checked by renaming and running: benchmarks/usages_labels.py.
schemaVersion: 2
language: python
source: {kind: fixture, path: fixtures/.python}
corpus: {partition: development, selection: analyzer_informed}
groundTruth: {status: legacy_unattributed, reviewers: []}
referencePolicy: bindings_optional
positionEncoding: utf-32
cases:
  - id: python-function-imported-and-aliased
    declaration: {displayName: discount, kind: function, location: {uri: "benchmark://source/shop/pricing.py", range: {start: {line: 5, character: 4}, end: {line: 5, character: 12}}}}
    expectedUsages:
      - {displayName: discount, kind: function, location: {uri: "benchmark://source/main.py", range: {start: {line: 15, character: 6}, end: {line: 15, character: 14}}}}
      - {displayName: discount, kind: function, location: {uri: "benchmark://source/main.py", range: {start: {line: 15, character: 42}, end: {line: 15, character: 50}}}}
    allowedExtraUsages:
      - {displayName: discount, kind: function, location: {uri: "benchmark://source/shop/__init__.py", range: {start: {line: 1, character: 21}, end: {line: 1, character: 29}}}}
      - {displayName: discount, kind: function, location: {uri: "benchmark://source/shop/__init__.py", range: {start: {line: 1, character: 33}, end: {line: 1, character: 41}}}}
      - {displayName: discount, kind: function, location: {uri: "benchmark://source/main.py", range: {start: {line: 0, character: 23}, end: {line: 0, character: 31}}}}
      - {displayName: discount, kind: function, location: {uri: "benchmark://source/main.py", range: {start: {line: 2, character: 25}, end: {line: 2, character: 33}}}}
      - {displayName: reduced, kind: function, location: {uri: "benchmark://source/main.py", range: {start: {line: 2, character: 37}, end: {line: 2, character: 44}}}}
      - {displayName: reduced, kind: function, location: {uri: "benchmark://source/main.py", range: {start: {line: 15, character: 21}, end: {line: 15, character: 28}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: discount, kind: function, location: {uri: "benchmark://source/main.py", range: {start: {line: 15, character: 6}, end: {line: 15, character: 14}}}}
        expectedDeclaration: {displayName: discount, kind: function, location: {uri: "benchmark://source/shop/pricing.py", range: {start: {line: 5, character: 4}, end: {line: 5, character: 12}}}}
    verification: {method: rename_and_run, notes: "Imports, a re-export and a use under another name."}
  - id: python-same-name-in-another-module
    declaration: {displayName: subtotal, kind: function, location: {uri: "benchmark://source/shop/pricing.py", range: {start: {line: 18, character: 4}, end: {line: 18, character: 12}}}}
    expectedUsages:
      - {displayName: subtotal, kind: function, location: {uri: "benchmark://source/main.py", range: {start: {line: 16, character: 14}, end: {line: 16, character: 22}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: subtotal, kind: function, location: {uri: "benchmark://source/main.py", range: {start: {line: 16, character: 14}, end: {line: 16, character: 22}}}}
        expectedDeclaration: {displayName: subtotal, kind: function, location: {uri: "benchmark://source/shop/pricing.py", range: {start: {line: 18, character: 4}, end: {line: 18, character: 12}}}}
    verification: {method: rename_and_run, notes: "Two modules each define subtotal."}
  - id: python-constant-shadowed-by-a-parameter
    declaration: {displayName: RATE, kind: constant, location: {uri: "benchmark://source/shop/pricing.py", range: {start: {line: 2, character: 0}, end: {line: 2, character: 4}}}}
    expectedUsages:
      - {displayName: RATE, kind: constant, location: {uri: "benchmark://source/shop/pricing.py", range: {start: {line: 6, character: 27}, end: {line: 6, character: 31}}}}
      - {displayName: RATE, kind: constant, location: {uri: "benchmark://source/shop/pricing.py", range: {start: {line: 19, character: 25}, end: {line: 19, character: 29}}}}
      - {displayName: RATE, kind: constant, location: {uri: "benchmark://source/main.py", range: {start: {line: 17, character: 54}, end: {line: 17, character: 58}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: RATE, kind: constant, location: {uri: "benchmark://source/shop/pricing.py", range: {start: {line: 6, character: 27}, end: {line: 6, character: 31}}}}
        expectedDeclaration: {displayName: RATE, kind: constant, location: {uri: "benchmark://source/shop/pricing.py", range: {start: {line: 2, character: 0}, end: {line: 2, character: 4}}}}
    verification: {method: rename_and_run, notes: "A parameter and a local hide the constant."}
  - id: python-parameter-shadowing-a-constant
    declaration: {displayName: RATE, kind: variable, location: {uri: "benchmark://source/shop/pricing.py", range: {start: {line: 9, character: 22}, end: {line: 9, character: 26}}}}
    expectedUsages:
      - {displayName: RATE, kind: variable, location: {uri: "benchmark://source/shop/pricing.py", range: {start: {line: 10, character: 27}, end: {line: 10, character: 31}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: RATE, kind: variable, location: {uri: "benchmark://source/shop/pricing.py", range: {start: {line: 10, character: 27}, end: {line: 10, character: 31}}}}
        expectedDeclaration: {displayName: RATE, kind: variable, location: {uri: "benchmark://source/shop/pricing.py", range: {start: {line: 9, character: 22}, end: {line: 9, character: 26}}}}
    verification: {method: rename_and_run, notes: "The parameter is not the constant of its name."}
  - id: python-same-named-method-on-cart
    declaration: {displayName: add, kind: method, location: {uri: "benchmark://source/shop/cart.py", range: {start: {line: 4, character: 8}, end: {line: 4, character: 11}}}}
    expectedUsages:
      - {displayName: add, kind: method, location: {uri: "benchmark://source/main.py", range: {start: {line: 6, character: 5}, end: {line: 6, character: 8}}}}
      - {displayName: add, kind: method, location: {uri: "benchmark://source/main.py", range: {start: {line: 8, character: 5}, end: {line: 8, character: 8}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: add, kind: method, location: {uri: "benchmark://source/main.py", range: {start: {line: 6, character: 5}, end: {line: 6, character: 8}}}}
        expectedDeclaration: {displayName: add, kind: method, location: {uri: "benchmark://source/shop/cart.py", range: {start: {line: 4, character: 8}, end: {line: 4, character: 11}}}}
    verification: {method: rename_and_run, notes: "Cart and Crate both have add."}
  - id: python-same-named-method-on-crate
    declaration: {displayName: add, kind: method, location: {uri: "benchmark://source/shop/cart.py", range: {start: {line: 24, character: 8}, end: {line: 24, character: 11}}}}
    expectedUsages:
      - {displayName: add, kind: method, location: {uri: "benchmark://source/main.py", range: {start: {line: 10, character: 6}, end: {line: 10, character: 9}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: add, kind: method, location: {uri: "benchmark://source/main.py", range: {start: {line: 10, character: 6}, end: {line: 10, character: 9}}}}
        expectedDeclaration: {displayName: add, kind: method, location: {uri: "benchmark://source/shop/cart.py", range: {start: {line: 24, character: 8}, end: {line: 24, character: 11}}}}
    verification: {method: rename_and_run, notes: "Cart and Crate both have add."}
  - id: python-same-named-field
    declaration: {displayName: items, kind: field, location: {uri: "benchmark://source/shop/cart.py", range: {start: {line: 2, character: 13}, end: {line: 2, character: 18}}}}
    expectedUsages:
      - {displayName: items, kind: field, location: {uri: "benchmark://source/shop/cart.py", range: {start: {line: 5, character: 13}, end: {line: 5, character: 18}}}}
      - {displayName: items, kind: field, location: {uri: "benchmark://source/shop/cart.py", range: {start: {line: 9, character: 24}, end: {line: 9, character: 29}}}}
      - {displayName: items, kind: field, location: {uri: "benchmark://source/main.py", range: {start: {line: 11, character: 11}, end: {line: 11, character: 16}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: items, kind: field, location: {uri: "benchmark://source/shop/cart.py", range: {start: {line: 5, character: 13}, end: {line: 5, character: 18}}}}
        expectedDeclaration: {displayName: items, kind: field, location: {uri: "benchmark://source/shop/cart.py", range: {start: {line: 2, character: 13}, end: {line: 2, character: 18}}}}
    verification: {method: rename_and_run, notes: "Cart and Crate both have items."}
  - id: python-property-beside-a-local
    declaration: {displayName: size, kind: property, location: {uri: "benchmark://source/shop/cart.py", range: {start: {line: 8, character: 8}, end: {line: 8, character: 12}}}}
    expectedUsages:
      - {displayName: size, kind: property, location: {uri: "benchmark://source/shop/cart.py", range: {start: {line: 13, character: 31}, end: {line: 13, character: 35}}}}
      - {displayName: size, kind: property, location: {uri: "benchmark://source/main.py", range: {start: {line: 11, character: 36}, end: {line: 11, character: 40}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: size, kind: property, location: {uri: "benchmark://source/main.py", range: {start: {line: 11, character: 36}, end: {line: 11, character: 40}}}}
        expectedDeclaration: {displayName: size, kind: property, location: {uri: "benchmark://source/shop/cart.py", range: {start: {line: 8, character: 8}, end: {line: 8, character: 12}}}}
    verification: {method: rename_and_run, notes: "A local has the property's name."}
  - id: python-class-through-a-re-export
    declaration: {displayName: Cart, kind: class, location: {uri: "benchmark://source/shop/cart.py", range: {start: {line: 0, character: 6}, end: {line: 0, character: 10}}}}
    expectedUsages:
      - {displayName: Cart, kind: class, location: {uri: "benchmark://source/shop/cart.py", range: {start: {line: 16, character: 15}, end: {line: 16, character: 19}}}}
      - {displayName: Cart, kind: class, location: {uri: "benchmark://source/main.py", range: {start: {line: 5, character: 7}, end: {line: 5, character: 11}}}}
    allowedExtraUsages:
      - {displayName: Cart, kind: class, location: {uri: "benchmark://source/shop/__init__.py", range: {start: {line: 0, character: 18}, end: {line: 0, character: 22}}}}
      - {displayName: Cart, kind: class, location: {uri: "benchmark://source/shop/__init__.py", range: {start: {line: 0, character: 26}, end: {line: 0, character: 30}}}}
      - {displayName: Cart, kind: class, location: {uri: "benchmark://source/main.py", range: {start: {line: 0, character: 17}, end: {line: 0, character: 21}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: Cart, kind: class, location: {uri: "benchmark://source/main.py", range: {start: {line: 5, character: 7}, end: {line: 5, character: 11}}}}
        expectedDeclaration: {displayName: Cart, kind: class, location: {uri: "benchmark://source/shop/cart.py", range: {start: {line: 0, character: 6}, end: {line: 0, character: 10}}}}
    verification: {method: rename_and_run, notes: "The class reaches its user through the package."}
  - id: python-protocol-method
    declaration: {displayName: quote, kind: method, location: {uri: "benchmark://source/shop/shipping.py", range: {start: {line: 4, character: 8}, end: {line: 4, character: 13}}}}
    expectedUsages:
      - {displayName: quote, kind: method, location: {uri: "benchmark://source/shop/shipping.py", range: {start: {line: 13, character: 20}, end: {line: 13, character: 25}}}}
    allowedExtraUsages:
      - {displayName: quote, kind: method, location: {uri: "benchmark://source/shop/shipping.py", range: {start: {line: 8, character: 8}, end: {line: 8, character: 13}}}}
    usageLookups:
      - operation: declaration
        compatibleOperations: [definition]
        usage: {displayName: quote, kind: method, location: {uri: "benchmark://source/shop/shipping.py", range: {start: {line: 13, character: 20}, end: {line: 13, character: 25}}}}
        expectedDeclaration: {displayName: quote, kind: method, location: {uri: "benchmark://source/shop/shipping.py", range: {start: {line: 4, character: 8}, end: {line: 4, character: 13}}}}
        allowedExtraTargets:
          - {displayName: quote, kind: method, location: {uri: "benchmark://source/shop/shipping.py", range: {start: {line: 8, character: 8}, end: {line: 8, character: 13}}}}
    verification: {method: rename_and_run, notes: "Implementations are allowed, and a call through the protocol is required."}
  - id: python-inherited-method
    declaration: {displayName: describe, kind: method, location: {uri: "benchmark://source/shop/cart.py", range: {start: {line: 12, character: 8}, end: {line: 12, character: 16}}}}
    expectedUsages:
      - {displayName: describe, kind: method, location: {uri: "benchmark://source/main.py", range: {start: {line: 12, character: 11}, end: {line: 12, character: 19}}}}
      - {displayName: describe, kind: method, location: {uri: "benchmark://source/main.py", range: {start: {line: 12, character: 28}, end: {line: 12, character: 36}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: describe, kind: method, location: {uri: "benchmark://source/main.py", range: {start: {line: 12, character: 28}, end: {line: 12, character: 36}}}}
        expectedDeclaration: {displayName: describe, kind: method, location: {uri: "benchmark://source/shop/cart.py", range: {start: {line: 12, character: 8}, end: {line: 12, character: 16}}}}
    verification: {method: rename_and_run, notes: "Called on a subclass, while an unrelated class has the same name."}
  - id: python-overloaded-function
    declaration: {displayName: double, kind: function, location: {uri: "benchmark://source/shop/pricing.py", range: {start: {line: 26, character: 4}, end: {line: 26, character: 10}}}}
    expectedUsages:
      - {displayName: double, kind: function, location: {uri: "benchmark://source/main.py", range: {start: {line: 18, character: 14}, end: {line: 18, character: 20}}}}
      - {displayName: double, kind: function, location: {uri: "benchmark://source/main.py", range: {start: {line: 18, character: 33}, end: {line: 18, character: 39}}}}
    allowedExtraUsages:
      - {displayName: double, kind: function, location: {uri: "benchmark://source/shop/pricing.py", range: {start: {line: 23, character: 4}, end: {line: 23, character: 10}}}}
      - {displayName: double, kind: function, location: {uri: "benchmark://source/shop/pricing.py", range: {start: {line: 25, character: 4}, end: {line: 25, character: 10}}}}
    verification: {method: rename_and_run, notes: "Every signature is allowed."}
  - id: python-name-in-strings-and-comments
    declaration: {displayName: label, kind: function, location: {uri: "benchmark://source/shop/shipping.py", range: {start: {line: 21, character: 4}, end: {line: 21, character: 9}}}}
    expectedUsages:
      - {displayName: label, kind: function, location: {uri: "benchmark://source/main.py", range: {start: {line: 21, character: 15}, end: {line: 21, character: 20}}}}
      - {displayName: label, kind: function, location: {uri: "benchmark://source/main.py", range: {start: {line: 21, character: 33}, end: {line: 21, character: 38}}}}
    allowedExtraUsages:
      - {displayName: label, kind: function, location: {uri: "benchmark://source/main.py", range: {start: {line: 3, character: 26}, end: {line: 3, character: 31}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: label, kind: function, location: {uri: "benchmark://source/main.py", range: {start: {line: 21, character: 15}, end: {line: 21, character: 20}}}}
        expectedDeclaration: {displayName: label, kind: function, location: {uri: "benchmark://source/shop/shipping.py", range: {start: {line: 21, character: 4}, end: {line: 21, character: 9}}}}
    verification: {method: rename_and_run, notes: "Only the calls count, one of them inside an f-string."}
  - id: python-after-characters-outside-the-basic-plane
    declaration: {displayName: stamp, kind: function, location: {uri: "benchmark://source/shop/shipping.py", range: {start: {line: 26, character: 4}, end: {line: 26, character: 9}}}}
    expectedUsages:
      - {displayName: stamp, kind: function, location: {uri: "benchmark://source/main.py", range: {start: {line: 22, character: 20}, end: {line: 22, character: 25}}}}
      - {displayName: stamp, kind: function, location: {uri: "benchmark://source/main.py", range: {start: {line: 22, character: 37}, end: {line: 22, character: 42}}}}
    allowedExtraUsages:
      - {displayName: stamp, kind: function, location: {uri: "benchmark://source/main.py", range: {start: {line: 3, character: 33}, end: {line: 3, character: 38}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: stamp, kind: function, location: {uri: "benchmark://source/main.py", range: {start: {line: 22, character: 20}, end: {line: 22, character: 25}}}}
        expectedDeclaration: {displayName: stamp, kind: function, location: {uri: "benchmark://source/shop/shipping.py", range: {start: {line: 26, character: 4}, end: {line: 26, character: 9}}}}
    verification: {method: rename_and_run, notes: "Emoji and accents precede the name on its line."}
  - id: python-comprehension-variable
    declaration: {displayName: parcel, kind: variable, location: {uri: "benchmark://source/shop/shipping.py", range: {start: {line: 31, character: 28}, end: {line: 31, character: 34}}}}
    expectedUsages:
      - {displayName: parcel, kind: variable, location: {uri: "benchmark://source/shop/shipping.py", range: {start: {line: 31, character: 13}, end: {line: 31, character: 19}}}}
      - {displayName: parcel, kind: variable, location: {uri: "benchmark://source/shop/shipping.py", range: {start: {line: 31, character: 50}, end: {line: 31, character: 56}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: parcel, kind: variable, location: {uri: "benchmark://source/shop/shipping.py", range: {start: {line: 31, character: 13}, end: {line: 31, character: 19}}}}
        expectedDeclaration: {displayName: parcel, kind: variable, location: {uri: "benchmark://source/shop/shipping.py", range: {start: {line: 31, character: 28}, end: {line: 31, character: 34}}}}
    verification: {method: rename_and_run, notes: "The comprehension has a scope of its own."}
  - id: python-closure-variable
    declaration: {displayName: count, kind: variable, location: {uri: "benchmark://source/shop/shipping.py", range: {start: {line: 36, character: 4}, end: {line: 36, character: 9}}}}
    expectedUsages:
      - {displayName: count, kind: variable, location: {uri: "benchmark://source/shop/shipping.py", range: {start: {line: 40, character: 8}, end: {line: 40, character: 13}}}}
      - {displayName: count, kind: variable, location: {uri: "benchmark://source/shop/shipping.py", range: {start: {line: 47, character: 11}, end: {line: 47, character: 16}}}}
    allowedExtraUsages:
      - {displayName: count, kind: variable, location: {uri: "benchmark://source/shop/shipping.py", range: {start: {line: 39, character: 17}, end: {line: 39, character: 22}}}}
    usageLookups:
      - operation: definition
        usage: {displayName: count, kind: variable, location: {uri: "benchmark://source/shop/shipping.py", range: {start: {line: 47, character: 11}, end: {line: 47, character: 16}}}}
        expectedDeclaration: {displayName: count, kind: variable, location: {uri: "benchmark://source/shop/shipping.py", range: {start: {line: 36, character: 4}, end: {line: 36, character: 9}}}}
    verification: {method: rename_and_run, notes: "nonlocal binds the inner name to the outer one."}
  - id: python-unused-function
    declaration: {displayName: clear, kind: function, location: {uri: "benchmark://source/shop/pricing.py", range: {start: {line: 30, character: 4}, end: {line: 30, character: 9}}}}
    expectedUsages: []
    verification: {method: rename_and_run, notes: "Its name occurs only as a method and in text."}
  - id: python-type-of-an-inferred-variable
    declaration: {displayName: Crate, kind: class, location: {uri: "benchmark://source/shop/cart.py", range: {start: {line: 20, character: 6}, end: {line: 20, character: 11}}}}
    expectedUsages:
      - {displayName: Crate, kind: class, location: {uri: "benchmark://source/main.py", range: {start: {line: 9, character: 8}, end: {line: 9, character: 13}}}}
    allowedExtraUsages:
      - {displayName: Crate, kind: class, location: {uri: "benchmark://source/main.py", range: {start: {line: 1, character: 22}, end: {line: 1, character: 27}}}}
    typeLookups:
      - expression: {displayName: crate, kind: variable, location: {uri: "benchmark://source/main.py", range: {start: {line: 10, character: 0}, end: {line: 10, character: 5}}}}
        expectedType: {displayName: Crate, kind: class, location: {uri: "benchmark://source/shop/cart.py", range: {start: {line: 20, character: 6}, end: {line: 20, character: 11}}}}
    verification: {method: rename_and_run, notes: "The variable has no annotation."}
