#!/bin/sh
# Each paper's method beside ours, with the backbone, data, optimiser and budget held equal.
# benchmarks/papers.sh DATA OUTPUT
set -eu
data=$1 output=$2

run() {
    name=$1 recipe=$2
    shift 2
    [ -f "$output/$name/manifest.json" ] ||
        antilogy train "$recipe" --data "$data" --output "$output/$name" --no-register \
            --set backbone=$backbone --set adapter.rank=16 --set adapter.frozen_layers=0 \
            --set optimiser.rate=5e-4 --set optimiser.head_rate=7e-4 --set optimiser.warmup=0.06 \
            --set optimiser.decay=true --set optimiser.batch_tokens=800 \
            --set optimiser.encoder_dropout=false --set optimiser.bfloat16=true \
            --set optimiser.int8=0.9 "$@"
    echo "== $name"
}

backbone=cross-encoder/nli-MiniLM2-L6-H768
debate='data=[{corpus="perspectrum"}, {corpus="delta-snli", repeat=0, validation_limit=0},
    {corpus="delta-causal", repeat=0, validation_limit=0}]'
for recipe in doge-paper doge; do
    run $recipe $recipe --set "$debate" --set optimiser.epochs=1
    antilogy evaluate "$output/$recipe" --data "$data" --corpus perspectrum --corpus neutrals=debate
done

backbone=sentence-transformers/all-MiniLM-L6-v2
# One epoch in the paper's layout is about as many steps as ten in ours.
run ecase-paper ecase-paper --set optimiser.epochs=1
antilogy evaluate "$output/ecase-paper" --data "$data" --corpus cdcp
run ecase ecase --set 'data=[{corpus="cdcp", repeat=2}]' --set optimiser.epochs=5
antilogy evaluate "$output/ecase" --data "$data" --corpus cdcp

run echr ecase --set 'data=[{corpus="echr"}]' --set optimiser.epochs=2
antilogy evaluate "$output/echr" --data "$data" --corpus echr
