"""The built-in workflows, one a file. Agents are shown these files, and tables hold their hashes.

After editing one, rebuild the shipped tables with `make corpus`, or the large ones with
`python tools/build_corpus.py large`.
"""
