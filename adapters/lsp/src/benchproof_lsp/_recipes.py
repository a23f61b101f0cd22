"""The reference images. Only benchproof-release imports this."""

from benchproof_release import Recipe

GOPLS = Recipe(
    runner="gopls",
    analyzer="gopls 0.20.0",
    members=("benchproof-lsp",),
    conda=("gopls=0.20.0", "go-nocgo=1.26.3"),
)
BIFROST = Recipe(
    runner="bifrost",
    analyzer="Bifrost 0.10.5",
    members=("benchproof-lsp",),
    pypi=("brokk-bifrost==0.10.5",),
)
