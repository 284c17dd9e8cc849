//! Outside bots: the protocol, and every way that one can go wrong.

use serde_json::{Value, json};

use crate::Sandbox;

const EXAMPLE: &str = "'exec:label=bot,cmd=python3 $ROOT/sim/examples/bot.py'";

/// Keeps every request, and plays the first legal move.
const RECORDER: &str = "
import json, sys
with open('requests', 'a') as requests, open('starts', 'a') as starts:
    print('started', file=starts)
    for line in sys.stdin:
        requests.write(line)
        print(json.loads(line)['legal'][0], flush=True)
";

fn record(line: &str) -> (Sandbox, Vec<Value>) {
    let sandbox = Sandbox::new();
    sandbox.write("bot.py", RECORDER);
    sandbox.exits(
        0,
        &format!("{} --threads 1 --seed 4 --log log", line.replace("BOT", "'exec:shared=true,cmd=python3 bot.py a,b'")),
    );
    let requests = sandbox.log("requests");
    assert!(requests.iter().all(|request| request["protocol"] == 1 && request["legal"].as_array().unwrap().len() > 1));
    assert_eq!(sandbox.read("starts").trim_end(), "started", "one program for each worker");
    (sandbox, requests)
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

#[test]
fn the_example_bot_beats_random_in_every_game() {
    let sandbox = Sandbox::new();
    for (game, sign) in
        [("tricks --games 20", -1.0), ("master --games 200 --set talk=true", 1.0), ("solo --games 200", 1.0)]
    {
        let summary = sandbox.summary(&format!("tournament {game} {EXAMPLE} random --seed 2"));
        let [bot, random] = [0, 1].map(|agent| summary["agents"][agent]["mean"].as_f64().unwrap());
        assert!(sign * bot > sign * random, "{game}: {bot} against {random}");
        assert_eq!(summary["agents"][0]["sees"], if sign > 0.0 { json!("names") } else { Value::Null });
        assert_eq!(sandbox.summary(&format!("tournament {game} {EXAMPLE} random --seed 2 --threads 1")), summary);
    }
}

#[test]
fn a_bot_gets_only_the_arrays_that_it_asks_for_and_may_see() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.py", RECORDER);
    let line =
        |options: &str| format!("tournament tricks 'exec:{options}cmd=python3 bot.py' random --games 4 --hand all");
    for (options, lengths) in
        [("", [0, 0, 0]), ("observe=observation,", [1690, 0, 52]), ("observe=features,", [0, 52, 52])]
    {
        sandbox.write("requests", "");
        sandbox.exits(0, &line(&format!("shared=true,{options}")).replace("--games", "--threads 1 --games"));
        let request = &sandbox.log("requests")[0];
        let length = |key: &str| request[key].as_array().map_or(0, Vec::len);
        assert_eq!(["observation", "features", "action_mask"].map(length), lengths);
    }
    assert!(sandbox.refuses(&line("observe=state,")).contains("may not see"));
    assert!(sandbox.refuses(&line("encoding=1,")).contains("unknown option \"encoding\""));
}

#[test]
fn a_bots_arrays_are_in_encoding_3_under_rules_that_need_it() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.py", RECORDER);
    let bot = "'exec:shared=true,observe=observation,cmd=python3 bot.py'";
    sandbox.exits(0, &format!("tournament tricks {bot} --set trumps=choose --hand no_tricks --games 4 --threads 1"));
    let requests = sandbox.log("requests");
    assert!(requests.iter().any(|request| request["actions"] == json!([84, 85, 86, 87])));
    let line = "tournament tricks 'exec:observe=features_2,cmd=python3 bot.py' --preset king";
    assert!(sandbox.refuses(line).contains("\"observation\" instead"));
    for request in &requests {
        let [observation, mask, actions] = ["observation", "action_mask", "actions"].map(|key| items(&request[key]));
        assert_eq!([observation.len(), mask.len()], [2388, 101]);
        assert!(mask.iter().enumerate().all(|(action, flag)| (flag == 1) == actions.contains(&json!(action))));
    }
}

#[test]
fn a_tricks_request_names_only_cards_that_the_seat_has_seen() {
    let (sandbox, requests) = record("tournament tricks BOT --games 1");
    let log = &sandbox.log("log")[0];
    for request in &requests {
        let view = &request["view"];
        let seat = request["seat"].as_u64().unwrap() as usize;
        let hand = items(&log["hands"]).iter().find(|hand| hand["name"] == view["hand"]).unwrap();
        let (sloughs, plays) = items(&hand["moves"]).split_at(12);
        let received = sloughs.iter().filter(|play| play[0] == (seat + 3) % 4 && view["phase"] != "slough");
        let plays = &plays[..items(&view["played"]).len()];
        assert_eq!(items(&view["plays"]), plays);
        assert!(items(&view["played"]).ends_with(items(&view["trick"])));
        assert!(items(&request["legal"]).iter().all(|card| items(&view["cards"]).contains(card)));

        let known: Vec<&Value> =
            received.chain(plays).map(|play| &play[1]).chain(items(&hand["dealt"][seat])).collect();
        let text = view.to_string();
        let hidden = items(&hand["dealt"]).iter().flat_map(items).filter(|card| !known.contains(card));
        assert!(hidden.into_iter().all(|card| !text.contains(&card.to_string())), "{request}");
        assert_eq!(request["rules"]["points"]["kings"], 50);
    }
    assert!(requests.iter().any(|request| !items(&request["view"]["passes"]).is_empty()));
}

#[test]
fn food_requests_show_values_only_where_the_seat_may_see_them() {
    let (_, requests) = record("tournament master BOT --games 3 --players 3 --set talk=true");
    for request in &requests {
        for (seat, hand) in items(&request["view"]["hands"]).iter().enumerate() {
            assert!(items(hand).iter().all(|food| food.get("values").is_some() == (request["seat"] != seat)));
            assert!(items(hand).iter().all(|food| food["guesses"]["fiber"].is_f64()));
        }
        assert!(items(&request["view"]["piles"]).iter().all(|pile| pile["top"].get("values").is_none()));
    }
    let legal = |requests: &[Value], phase: &str| {
        requests.iter().find(|request| request["view"]["phase"] == phase).unwrap()["legal"].clone()
    };
    assert_eq!((&legal(&requests, "claim")[3], legal(&requests, "draw")), (&json!("silent"), json!(["0", "1"])));

    let (_, requests) = record("solo BOT --games 2");
    for view in requests.iter().map(|request| &request["view"]) {
        assert!(items(&view["hand"]).iter().all(|food| food.get("values").is_none()));
        assert!(items(&view["row"]).iter().all(|food| food["values"]["protein"].is_number()));
    }
    assert_eq!((&legal(&requests, "nutrient")[3], legal(&requests, "gap")), (&json!("fiber"), json!(["0", "1"])));
}

#[cfg(windows)]
fn is_running(pid: &str) -> bool {
    // A process that has gone cannot be opened, or else can be waited for at once.
    let ask = format!("from _winapi import *; print(WaitForSingleObject(OpenProcess(SYNCHRONIZE, 0, {pid}), 1000))");
    const WAIT_TIMEOUT: &[u8] = b"258";
    std::process::Command::new("python3").args(["-c", &ask]).output().unwrap().stdout.trim_ascii() == WAIT_TIMEOUT
}

#[cfg(unix)]
fn is_running(pid: &str) -> bool {
    let state = std::process::Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
    state.trim_ascii().first().is_some_and(|&state| state != b'Z')
}

#[test]
fn a_failing_bot_stops_the_run_and_keeps_the_finished_games() {
    for (fault, timeout, expected) in [
        ("raise ValueError('my own bug')", 30, "stopped without answering (exit "),
        ("time.sleep(600)", 3, "no answer within timeout=3"),
        ("print('ZZ', flush=True)", 30, "answered \"ZZ\", which is not legal"),
        ("while True: print('x' * 9999, end='')", 30, "flooded"),
        ("os.write(1, f'{move}\\n{move}\\n'.encode())", 30, "more than one line"),
        ("while True: print('x' * 9999, file=sys.stderr)", 30, "on standard error"),
    ] {
        let sandbox = Sandbox::new();
        let bot = format!(
            "import json, os, subprocess, sys, time
helper = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)'], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
with open('pids', 'w') as pids: print(os.getpid(), helper.pid, file=pids)
for count, line in enumerate(sys.stdin):
    move = json.loads(line)['legal'][0]
    if count < 1500: print(move, flush=True)
    else:
        {fault}
"
        );
        sandbox.write("bot.py", bot);
        let line = format!(
            "tournament tricks 'exec:label=mine,shared=true,timeout={timeout},cmd=python3 bot.py' random --threads 1 --out run"
        );
        let (_, stderr) = sandbox.exits(1, &line);
        let message = &stderr[stderr.find("error: ").unwrap()..];
        assert!(
            ["agent \"mine\" failed in tricks game ", expected, "The request was: {\"protocol\":1"]
                .iter()
                .all(|part| message.contains(part)),
            "{message}"
        );
        assert_eq!(stderr.contains("my own bug"), fault.starts_with("raise"));
        let kept = sandbox.rows("run").len();
        assert!(
            kept >= 16
                && kept.is_multiple_of(16)
                && message.contains(&format!("{} of 10,000 games are kept", kept / 4))
        );
        assert!(!sandbox.read("pids").split_whitespace().any(is_running), "{fault}");
    }
}

#[test]
fn a_file_cannot_start_a_program_unannounced() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.py", RECORDER);
    sandbox.write("c.toml", "game = 'solo'\ngames = 2\nagents = ['exec:cmd=python3 bot.py']");
    assert!(sandbox.exits(2, "tournament --config c.toml").1.contains("--allow-exec"));
    sandbox.exits(0, "tournament --config c.toml random");
    assert!(!sandbox.path("starts").exists());
    sandbox.exits(0, "tournament --config c.toml --allow-exec --out run");
    assert!(sandbox.exits(2, "tournament --config run/run.toml").1.contains("--allow-exec"));
    sandbox.write("c.toml", "game = 'solo'\nallow_exec = true");
    sandbox.exits(2, "tournament --config c.toml");
}

/// Each process keeps its own requests.
const PRIVATE_RECORDER: &str = "
import json, os, sys
with open(f'seen-{os.getpid()}', 'a') as seen:
    for line in sys.stdin:
        seen.write(line)
        print(json.loads(line)['legal'][0], flush=True)
";

/// For each process, how many times it was dealt a hand in a run of one deal and one hand.
fn hands_seen(sandbox: &Sandbox) -> Vec<usize> {
    let files =
        sandbox.snapshot().into_keys().filter(|path| path.file_name().unwrap().to_str().unwrap().starts_with("seen-"));
    let dealt = |request: &&Value| items(&request["view"]["cards"]).len() == 13 && request["view"]["phase"] == "slough";
    files.map(|path| sandbox.log(path.to_str().unwrap()).iter().filter(dealt).count()).collect()
}

#[test]
fn no_process_sees_a_deal_twice_unless_it_is_shared_and_marked() {
    for (line, processes) in [
        ("tournament tricks BOT --games 1", 4),
        ("tournament tricks BOT random --games 4", 4),
        ("tournament tricks random BOT --games 4", 12),
        ("compare tricks BOT random --games 2", 4),
        ("sweep tricks BOT random --vary points.kings=1,2,3 --games 4", 12),
    ] {
        for shared in [false, true] {
            let sandbox = Sandbox::new();
            sandbox.write("bot.py", PRIVATE_RECORDER);
            let bot = format!("'exec:label=bot,{}cmd=python3 bot.py'", if shared { "shared=true," } else { "" });
            let (shown, _) =
                sandbox.exits(0, &format!("{} --hand all --threads 1 --out run", line.replace("BOT", &bot)));
            assert_eq!(hands_seen(&sandbox), if shared { vec![processes] } else { vec![1; processes] }, "{line}");
            sandbox.exits(0, "report run");
            assert_eq!(shown.contains("bot ‡"), shared, "{shown}");
            assert_eq!(sandbox.read("run/summary.json").contains("\"could_remember\": true"), shared);
            assert_eq!(sandbox.read("run/report.html").contains("bot (could remember cards)"), shared);
        }
    }
}

#[cfg(unix)]
#[test]
fn past_the_limit_processes_are_replaced_and_still_see_no_deal_twice() {
    let sandbox = Sandbox::new();
    // A shell starts far faster than Python. It keeps the count of those that are alive.
    let bot = r#"touch alive-$$; ls alive-* | wc -l >>counts
while read -r line; do echo "$line" >>seen-$$; line=${line#*'"legal":["'}; echo "${line%%'"'*}"; done; rm alive-$$"#;
    sandbox.write("bot.sh", bot);
    let values: Vec<String> = (1..=20).map(|points| points.to_string()).collect();
    let line = format!(
        "sweep tricks 'exec:cmd=sh bot.sh' --hand all --vary points.kings={} --games 1 --threads 1",
        values.join(",")
    );
    assert!(sandbox.exits(0, &line).1.contains("needs 80 processes"));
    assert_eq!(hands_seen(&sandbox), [1; 80]);
    assert_eq!(sandbox.read("counts").split_whitespace().map(|count| count.parse::<u32>().unwrap()).max(), Some(64));
}

#[test]
fn a_stored_run_from_before_bots_had_a_version_goes_on_shared() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.py", PRIVATE_RECORDER);
    sandbox.exits(0, "tournament tricks 'exec:label=bot,cmd=python3 bot.py' --hand all --games 1 --out run");
    assert_eq!(sandbox.summary("resume run --games 2 --allow-exec")["agents"][0]["could_remember"], Value::Null);
    sandbox.edit("run/run.toml", |text| text.replace("bot = 1\n", ""));
    std::fs::remove_file(sandbox.path("run/checkpoint.json")).unwrap();
    assert_eq!(sandbox.summary("resume run --allow-exec")["agents"][0]["could_remember"], true);
}
