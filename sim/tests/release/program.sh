#!/usr/bin/env bash
# A script written against the release, which must keep working in every later version. It runs the `salad` on PATH.
# It is never edited, only added to. It allows added fields, columns and notices, and reads no message.
set -Eeuo pipefail
here="$(cd "$(dirname "$0")" && pwd)"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
trap 'echo "$0 failed at line ${BASH_LINENO[0]/#0/$LINENO}" >&2' ERR
cd "$scratch"
cp "$here/bot.py" "$here"/../fixtures/decks/* "$here/../fixtures/format-1/solo.safetensors" .

# Runs salad, which must end with this status. Its standard output is left in `out`.
exits() {
    local expected="$1" status=0
    shift
    salad "$@" >out 2>err || status=$?
    [ "$status" != "$expected" ] || return 0
    echo "salad $* ended with status $status, not $expected" >&2
    cat err >&2
    return 1
}
ok() { exits 0 "$@"; }
prints() { ok "$@" && [ -s out ]; }
expect() { "${PYTHON:-python3}" -S "$here/expect.py" "$@"; }
bot="cmd='${PYTHON:-python3}' -S bot.py"

# Looking things up.
prints --version
prints --help
prints help tournament
prints agents
prints rules
for shell in bash elvish fish powershell zsh; do prints completions "$shell"; done
for game in tricks master solo; do
    prints rules "$game"
    mv out "$game.toml"
    ok tournament --config "$game.toml" random --games 2 --seed 1 --json
    expect out is game "$game" games 2
done
[ -d results/runs ]

# A tournament of tricks, and its files.
tricks=(tournament tricks heuristic random --players 5 --hand all --hand solitaire --set points.kings=80 --seed 1)
ok "${tricks[@]}" --games 20 --threads 2 --figures all --out tricks --log tricks.jsonl --json
cmp out tricks/summary.json
expect out is game tricks players 5 seed 1 deals 4 games 20 decisions 2600 \
    agents/0/agent heuristic agents/1/games 80 agents/0/mean -54.5 agents/0/mean_ci/0 -98.72149666916944 \
    agents/0/win_rate 0.75 agents/1/loss_rate 0.25 agents/0/hands/hand=all/mean 28.0 \
    seats/4/seat 4 seats/4/mean 168.5 head_to_head/0/ahead_rate 0.9 head_to_head/0/difference -208.125 \
    balance/figure=winning_margin/value 73.75 "balance/figure=card_points,item=all KS/value" 62.75
expect out fields agents/0 win_rate_ci loss_rate_ci
expect out fields head_to_head/0 agent other deals ahead_rate_ci difference_ci
expect out fields balance/figure=seat_wins figure item value ci
expect tricks/games.csv is 99/game 19 99/deal 3 99/cell 0 99/seat 4 99/agent random 99/score 275 \
    99/rank 5 99/win 0 99/loss 1 99/hand_all 225 99/hand_solitaire 50
expect tricks/figures.csv fields 0 cell figure item value low high
expect tricks/figures.csv is figure=mean,item=random/value 153.625
expect tricks.jsonl is 7/game 7 7/agents/0 random 7/scores '[200,135,-100,325,0]' 7/hands/0/name all \
    7/hands/0/dealt/0/0 JC 7/hands/0/moves/15 '[0,"JD"]' 7/hands/1/points '[50,75,-100,-75,0]'
[ -s tricks/checkpoint.json ]
exits 2 "${tricks[@]}" --games 20 --out tricks

# The same run, reached in four other ways.
prints tournament --config tricks/run.toml --threads 1 --out repeated
ok "${tricks[@]}" --games 10 --figures all --out grown
ok resume grown --games 2e1 --threads 1 --json
expect out is games 20
for part in 1 2; do ok "${tricks[@]}" --games 20 --figures all --shard "$part/2" --out "$part" --log "$part.jsonl"; done
exits 2 merge 1 --out half
ok merge 2 1 --out merged --log merged.jsonl --json
cmp merged.jsonl tricks.jsonl
cat >config.toml <<'END'
game = "tricks"
agents = ["heuristic", "random"]
players = 5
games = "0.02k"
seed = 1
hand = ["all", "solitaire"]
figures = "all"
END
ok tournament --config config.toml --set points.kings=80 --out configured
for run in repeated grown merged configured; do
    cmp "$run/games.csv" tricks/games.csv
    cmp "$run/summary.json" tricks/summary.json
done

# Replays and reports.
prints replay tricks 7
mv tricks.jsonl moved.jsonl
ok replay tricks 7 --log moved.jsonl --json
[ "$(cat out)" = "$(sed -n 8p moved.jsonl)" ]
exits 2 replay tricks 20
ok report tricks
[ -s tricks/report.html ]

# Master.
ok tournament master random:label=a,knowledge=keen random --players 3 --knowledge 0.3 --deck clean.csv \
    --set talk=true --set tie=latest --set win_at=2 --games 12 --seed 1 --out master --log master.jsonl --json
expect out is decisions 234 agents/0/agent a agents/0/knowledge keen agents/1/knowledge '"0.3"' \
    agents/0/mean 0.75 balance/figure=rounds/value 2.25 balance/figure=claims,item=lie/value 0.5
expect master/games.csv fields 0 game deal cell seat agent rank win
expect master/games.csv is 0/score 0 0/rounds 2
expect master/deck.csv fields 0 name calorie protein carbohydrate fiber
expect master.jsonl fields 0 game agents scores dealt
expect master.jsonl fields 0/rounds/0 offered objective claims plays winner draws
expect master.jsonl is 0/rounds/0/objective 'second calorie' 0/rounds/0/winner 2

# Solo.
ok solo random --knowledge keen,0.3 --nutrient choose,fiber --set placement=ends --games 10 --seed 1 \
    --out solo --log solo.jsonl --json
expect out is seed 1 games 40 decisions 156 cells/3/cell 3 cells/3/agent random cells/3/knowledge '"0.3"' \
    cells/3/nutrient fiber cells/3/games 10 cells/3/mean 1.7 cells/3/scores/2 3
expect out fields cells/3 mean_ci achievements titles last_foods
expect solo/games.csv is 0/knowledge keen 0/nutrient choose 0/chosen carbohydrate 0/achievement 'You know nothing about Salad'
expect solo.jsonl is 0/knowledge keen 0/nutrient carbohydrate 0/start Strawberry 0/moves/0/1 1
ok tournament solo random --nutrient protein --games 1 --seed 1 --no-csv --figures none --out bare
[ ! -e bare/games.csv ]
prints replay bare 0 --explain

# Questions.
ok compare tricks heuristic random --hand all --metric points --margin 1 --games 1k --seed 1 --out compare --json
expect out is verdict stronger stronger heuristic metric points margin 1.0 difference -198.359375 games 64
expect out fields "" difference_ci agents seats
ok sweep tricks heuristic random --hand no_kings --vary points.kings=50,100 --vary players=4,5 --games 20 --seed 1 \
    --out sweep --json
expect out is cells/3/set/points.kings 100 cells/3/set/players 5 cells/3/agents/1/mean 100.0 \
    cells/3/differences/figure=mean,item=random/value 34.16666666666667
expect sweep/figures.csv fields 0 cell points.kings players difference difference_low difference_high
ok sweep solo mc --vary agent.0.worlds=1,2 --vary knowledge=blind,novice --games 1 --seed 1
ok sweep master random --vary agent.0=random,heuristic --games 1 --seed 1
for run in master solo compare sweep; do ok report "$run"; done

# Every agent, with every option.
ok tournament tricks mc:worlds=2,goal=win ismcts:iterations=4,goal=avoid_last cheater:worlds=2,goal=points \
    learned:slough=random --hand no_queens --games 4 --seed 1 --json
expect out is agents/2/sees everything games 4
ok tournament master heuristic:honesty=1,trust=0.5 learned --players 2 --set talk=true --games 2 --seed 1
ok tournament solo learned:model=solo.safetensors --games 4 --seed 1 --json
expect out is agents/0/mean 6.5

# An outside bot.
ok tournament tricks "exec:label=mine,timeout=60,$bot" random --games 4 --threads 1 --seed 1 --out bot --json
expect out is agents/0/agent mine agents/0/mean 267.5
exits 2 resume bot --games 8
ok resume bot --games 8 --allow-exec
ok replay bot 0 --allow-exec
ok tournament --config bot/run.toml --games 4 --allow-exec
ok tournament master "exec:$bot" random --players 3 --set talk=true --games 6 --seed 1 --json
expect out is agents/0/sees names agents/0/mean 1.1666666666666667
ok tournament solo "exec:$bot" --games 10 --seed 1 --json
expect out is agents/0/mean 1.7
exits 1 tournament tricks exec:cmd=false --games 1

# Decks.
prints deck
ok deck workbook.xlsx --sheet Foods --sample 8 --seed 1 --json
expect out is foods/0/name Romaine foods/0/calorie 17.0 columns/1/became calorie left_out []
expect out fields "" form notes nutrients
reading=(--encoding windows-1252 --decimal comma --column name=1 --column "calorie=Énergie (kcal)")
ok deck french-semicolons.csv "${reading[@]}" --json
expect out is foods/0/name Romaine foods/0/calorie 17.0 foods/0/protein 1.23
ok tournament master random --deck french-semicolons.csv "${reading[@]}" --sample 16 --games 4 --seed 1 --json
expect out is decisions 173

# A seat of our own.
printf '%s\n' hint table score rules help qs quit >typed
prints play tricks mc:worlds=2 random --hand no_queens --set slough=0 --seat 0 --worlds 2 --seed 3 <typed
prints play master --players 3 --knowledge keen --deck clean.csv --worlds 2 --seed 1 <typed
prints play --config solo.toml --nutrient fiber --worlds 2 --seed 1 </dev/null

# Bad input writes nothing.
for line in chess "tricks nobody" "tricks --players 9" "tricks --set nothing=1" "master --deck none.csv" --nothing; do
    exits 2 tournament $line --out refused
    [ ! -e refused ]
done

# Ctrl-C leaves a run that can go on. Without job control, a job in the background would ignore it.
set -m
salad tournament master random --games 1e9 --threads 1 --no-csv --out stopped >out 2>err &
job=$!
set +m
until [ -e stopped/checkpoint.json ]; do
    kill -0 "$job"
    sleep 0.05
done
kill -INT "$job"
status=0
wait "$job" || status=$?
[ "$status" = 130 ]
[ -s stopped/run.toml ]

# Training, where its separate program is installed.
if command -v salad-train >/dev/null; then
    ok train solo --steps 1 --method ppo --opponent self --decks fixed --vary knowledge=novice,keen --width 4 \
        --learning-rate 0.001 --entropy 0.1 --device cpu --games 8 --seed 1 --threads 1 --out model.safetensors
    expect model.train/curve.csv fields 0 steps seconds metric mean low high heuristic entropy best
    ok train --resume model.safetensors --steps 2
    ok train solo --minutes 0.001 --method search --worlds 1 --width 4 --games 8 --out timed.safetensors
    ok tournament solo learned:model=model.safetensors --games 2
    ok report model.safetensors
else
    echo "There is no salad-train on PATH, so training is not checked." >&2
fi

echo "The release's shell program works."
