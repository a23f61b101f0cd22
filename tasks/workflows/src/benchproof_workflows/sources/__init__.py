"""The paper's data sets and conditions. No data is shipped: only addresses and hashes."""
