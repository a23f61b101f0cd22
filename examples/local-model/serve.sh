#!/bin/sh
# Serve SmolLM2-135M-Instruct on 127.0.0.1 with one thread: serve.sh FOLDER [PORT]
# The first time, this runs install.sh.
set -eu
folder=${1:?Name a folder for llama.cpp and the model}
here=$(dirname "$0")

"$here/install.sh" "$folder"
export OMP_NUM_THREADS=1 MKL_NUM_THREADS=1
exec "$folder/env/bin/llama-server" -m "$folder/q8.gguf" --alias SmolLM2-135M-Instruct \
    --host 127.0.0.1 --port "${2:-8080}" -t 1 -tb 1 -c 8192 --parallel 1 \
    --jinja --chat-template-file "$here/tools.jinja"
