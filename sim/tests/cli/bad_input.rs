//! Bad input exits 2 before any work, names the cause and suggests the nearest spelling.

use crate::Sandbox;

pub(crate) fn assert_refused(sandbox: &Sandbox, line: &str, expected: &str) {
    let (stdout, stderr) = sandbox.exits(2, line);
    assert!(stderr.contains(expected), "salad {line}\nwanted: {expected}\nfound: {stderr}");
    assert!(stdout.is_empty() && !sandbox.path("results").exists(), "salad {line} started work");
}

#[test]
fn flags_agents_and_rules() {
    let sandbox = Sandbox::new();
    for (line, expected) in [
        ("tornament tricks", "tournament"),
        ("tournament", "name a game"),
        ("tournament trikcs", "did you mean \"tricks\""),
        ("tournament tricks --gmes 5", "--games"),
        ("tournament tricks --games lots", "50k"),
        ("tournament tricks --games 0", "--games must be from 1"),
        ("tournament tricks --games -4", "\"-4\""),
        ("tournament tricks --games 1e15", "--games must be from 1"),
        ("tournament tricks --threads 0", "--threads must be from 1"),
        ("tournament tricks --players 3", "allow 4, 5, 6, 7, 8"),
        ("tournament tricks --players 0", "cannot seat 0"),
        ("tournament master --players 6", "2 to 5"),
        ("tournament solo --players 2", "1 player"),
        ("tournament tricks heurstic", "did you mean \"heuristic\""),
        ("tournament tricks random:lable=a", "did you mean \"label\""),
        ("tournament tricks random:label", "key=value"),
        ("tournament tricks random:label=a heuristic:label=a", "two different agents"),
        ("tournament tricks mc:world=5", "did you mean \"worlds\""),
        ("tournament tricks mc:worlds=0", "from 1 to 1,000,000"),
        ("tournament tricks ismcts:goal=avoid-last", "did you mean \"avoid_last\""),
        ("tournament master mc:goal=win", "goal is for tricks"),
        ("tournament tricks exec", "needs a command"),
        ("tournament tricks exec:cmd=no-such-program", "no program \"no-such-program\""),
        ("tournament tricks exec:timeout=nan,cmd=sh", "timeout"),
        ("tournament master heuristic:trust=2", "from 0 to 1"),
        ("tournament master heuristic:knowledge=nan", "sigma"),
        ("tournament master --knowledge kean", "did you mean \"keen\""),
        ("tournament master --knowledge keen,blind", "one knowledge level"),
        ("solo --nutrient fibre", "did you mean \"fiber\""),
        ("tournament tricks --knowledge keen", "for master and solo"),
        ("tournament master --hand all", "for tricks"),
        ("tournament tricks --hand no_heart", "did you mean \"no_hearts\""),
        ("tournament tricks --set slough", "KEY=VALUE"),
        ("tournament tricks --set sloug=1", "did you mean \"slough\""),
        ("tournament tricks --set slough=-1", "whole number"),
        ("tournament tricks --set slough.x=1", "not a table"),
        ("tournament tricks --set slough=14", "more than the 13 cards"),
        ("tournament tricks --set twin_wins=lats", "did you mean \"last\""),
        ("tournament tricks --set must_follow_suit=yes", "true or false"),
        ("tournament tricks --set points.king=1", "did you mean \"kings\""),
        ("tournament tricks --set points.ks=1", "did you mean \"KS\""),
        ("tournament tricks --set points.kings=1000000", "outside -100000 to 100000"),
        ("tournament tricks --set points={trick=1}", "no value for hearts"),
        ("tournament tricks --set 'removed.4=[\"2C\"]'", "cannot be dealt evenly"),
        ("tournament tricks --set 'removed.4=[\"2C\",\"2C\"]'", "more often"),
        ("tournament tricks --set 'removed.4=[\"1C\"]'", "not a card"),
        ("tournament tricks --set 'removed.4=[\"2C\",\"2D\",\"2H\",\"9S\"]'", "never reach TS"),
        ("tournament tricks --set places.4=[1,2]", "each of 4 places"),
        ("tournament tricks --set hands=[]", "1 to 32 hands"),
        ("tournament tricks --set 'hands=[{name=\"a\",count=[]}]'", "did you mean \"counts\""),
        ("tournament tricks --set 'hands=[{name=\"a\"},{name=\"a\"}]'", "two hands"),
        ("tournament master --set win_at=0", "win_at"),
        ("tournament master --set 'objectives=[\"most fibre\"]'", "did you mean \"most fiber\""),
        ("tournament master --players 2 --set 'objectives=[\"second fiber\"]'", "two players leave out"),
        ("tournament master --set nutrient=fiber", "rule of solo"),
        ("tournament tricks mc:slough=none", "chosen, random, high"),
        ("compare tricks mc", "two agents, not 1"),
        ("compare tricks mc random --margin -1", "from 0 up"),
        ("compare master mc random --margin 2", "share of the wins"),
        ("compare solo mc random --metric wins", "no wins"),
        ("sweep tricks exec:cmd=sh --vary 'agent.0. cmd=a,b'", "cmd cannot be"),
        ("sweep tricks --vary agent.0=random,exec:cmd=sh", "list an exec agent"),
        ("tournament tricks --shard 0/2", "no 0/2"),
        ("tournament tricks --shard half", "I/N"),
        ("compare tricks mc random --shard 1/2", "cut into shards"),
        ("solo --sample 20", "there is none"),
        ("sweep tricks", "something to vary"),
        ("sweep tricks --vary slough", "KEY=VALUE"),
        ("sweep tricks --vary slough=1,,2", "empty value"),
        ("sweep tricks --vary slough=1,1", "lists 1 twice"),
        ("sweep tricks --vary slough=1 --vary slough=2", "given twice"),
        ("sweep tricks --vary sloug=1,2", "--vary sloug: unknown rule key"),
        ("sweep tricks --vary slough=1,14", "more than the 13 cards"),
        ("sweep tricks --vary players=4,many", "not a number of players"),
        ("sweep tricks --vary knowledge=keen,blind", "for master and solo"),
        ("sweep tricks mc --vary agent.1.worlds=1,2", "N from 0 to 0"),
        ("sweep tricks mc --vary agent.0.world=1,2", "did you mean \"worlds\""),
    ] {
        assert_refused(&sandbox, line, expected);
    }
}

#[test]
fn configs() {
    let sandbox = Sandbox::new();
    for (config, expected) in [
        (
            "game = 'tricks'\nplayer = 5",
            "c.toml, line 2 (`player = 5`): unknown key \"player\"; did you mean \"players\"",
        ),
        ("game = 'tricks'\n\ngames = ", "line 3"),
        ("game = 'tricks'\nslough = 0", "belongs under [rules]"),
        ("game = 'tricks'\nout = 'x'", "only be given on the command line"),
        (
            "game = 'tricks'\n[rules]\n\nsloughs = 1",
            "line 4 (`sloughs = 1`): unknown rule key \"sloughs\"; did you mean \"slough\"",
        ),
        ("game = 'tricks'\n[rules]\nslough = 20", "line 3"),
        ("game = 'tricks'\nrules = 3", "line 2"),
        ("game = 'tricks'\nset = ['slough=14']", "more than the 13 cards"),
        ("format = 99\nsomething = 'new'", "update salad"),
    ] {
        sandbox.write("c.toml", config);
        assert_refused(&sandbox, "tournament --config c.toml", expected);
    }
    assert_refused(&sandbox, "tournament --config c.tml", "did you mean c.toml");
    assert_refused(&sandbox, "solo --config $ROOT/configs/canadian.toml", "the config is for tricks");
}

#[test]
fn nothing_is_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.exits(0, "tournament solo --games 3 --out run --log log");
    let before = [sandbox.read("run/games.csv"), sandbox.read("log")];
    assert_refused(&sandbox, "tournament solo --out run", "never overwritten");
    assert_refused(&sandbox, "tournament solo --out other --log log", "never overwritten");
    assert_refused(&sandbox, "tournament solo --out other --log other/games.csv", "the run's own files");
    assert_eq!([sandbox.read("run/games.csv"), sandbox.read("log")], before);
    assert!(!sandbox.path("other").exists());
}

#[test]
fn what_may_be_a_slip_plays_with_a_notice() {
    let sandbox = Sandbox::new();
    for (line, notice) in [
        (r#"tournament tricks --set 'hands=[{name="solitare"}]'"#, "nobody scores in it; did you mean \"solitaire\"?"),
        ("solo --knowledge 0,25", "for one, write 0.25"),
        ("sweep master --vary knowledge=keen,1,5", "for one, write 1.5"),
        ("tournament tricks --threads 1024", "threads, not 1024"),
        ("tournament tricks", "Playing 1 game with"),
    ] {
        let (shown, said) = sandbox.exits(0, &format!("{line} --games 1"));
        assert!(said.contains(notice) && !shown.contains(" 1 games") && !shown.contains(" 1 deals"), "{said}{shown}");
    }
    let (_, said) = sandbox.exits(0, "solo --knowledge 'keen, expert' --nutrient 'fiber, protein' --games 1");
    assert!(said.starts_with("Playing 4 games"), "{said}");
    let axes: String = (0..70).map(|key| format!(" --vary a{key}=1,2")).collect();
    assert!(sandbox.refuses(&format!("sweep tricks{axes}")).contains("far too many cells"));
}
