//! `salad report`, and its pages in a browser.

use std::process::Command;

use crate::{Sandbox, figure};

const HOSTILE: &str = "</text><img src=x onerror=alert(1)><script>&";

/// Loads a page at a desktop's width and at a phone's, and lists what is wrong with it.
const INSPECTOR: &str = r#"<body><script>
for (const width of [1100, 360]) {
  const frame = Object.assign(document.createElement("iframe"), {width, height: 800, srcdoc: PAGE});
  frame.onload = () => {
    const page = frame.contentDocument, faults = [], all = (what, within = page) => [...within.querySelectorAll(what)];
    const charts = all("svg").filter(chart => chart.getBoundingClientRect().width > 0);
    if (page.documentElement.scrollWidth > width) faults.push("it scrolls sideways");
    if (all("script, img, link, [src], [href], [onerror]").length) faults.push("it has more than text and charts");
    if (!charts.length || charts.length != all("figure").length) faults.push("a chart is missing");
    if (all("figcaption").some(caption => caption.textContent.length < 15)) faults.push("a sentence is missing");
    for (const chart of charts) {
      const box = chart.getBoundingClientRect();
      if (!all("circle, rect", chart).length) faults.push("a chart is empty");
      for (const text of all("text", chart).filter(text => text.textContent.trim())) {
        const own = text.getBoundingClientRect();
        if (own.left < box.left - 1 || own.right > box.right + 1) faults.push("cut off: " + text.textContent);
        if (Math.max(own.height, own.width) < 9) faults.push("too small: " + text.textContent);
      }
    }
    document.body.append("at " + width + ": " + (faults.join(", ") || "sound") + ";");
  };
  document.body.append(frame);
}
</script>"#;

/// One run of each kind, with hostile names wherever a user can put one.
fn pages(sandbox: &Sandbox) -> Vec<(&'static str, String)> {
    let foods: String = (0..20).map(|food| format!("{HOSTILE}{food},{food},{},{},1\n", food % 7, food % 3)).collect();
    sandbox.write("deck.csv", format!("name,calorie,protein,carbohydrate,fiber\n{foods}"));
    let agent = format!("'heuristic:label={HOSTILE}'");
    let runs = [
        ("tricks", format!("tournament tricks {agent} random cheater:worlds=1 --games 200")),
        ("master", format!("tournament master {agent} random --set talk=true --deck deck.csv --games 400")),
        ("alone", format!("tournament solo {agent} random --games 400")),
        ("one", "tournament tricks --games 1".to_owned()),
        ("solo", format!("solo {agent} --deck deck.csv --games 200")),
        ("level", "solo --knowledge keen --games 200".to_owned()),
        (
            "sweep",
            format!("sweep tricks {agent} random --vary points.kings=25,50,100 --vary players=4,5,6 --games 200"),
        ),
        ("compare", format!("compare tricks {agent} random")),
        (
            "tuned",
            format!(
                "tune tricks {agent} --vary points.kings=25,50 --target hand_spread=equal --target mean=200 --games 50"
            ),
        ),
        (
            "picked",
            "tune solo --deck deck.csv --pick 9 --target mean=5 --candidates 4 --check naive --games 50".to_owned(),
        ),
        ("habits", format!("strategy tricks {agent} --games 40")),
        ("foods", "strategy master --deck deck.csv --set talk=true --games 200".to_owned()),
    ];
    for (name, line) in &runs {
        sandbox.exits(0, &format!("{line} --seed 1 --out {name}"));
    }
    sandbox.write("bot.train/run.toml", "format = 1\ncommand = 'train'\ngame = 'tricks'");
    let curve = "0,1,points,700,690,710,60,,true\n900,2,points,230,220,240,218,1.2,true\n1800,3,points,190,180,200,231,0.8,true\n27";
    sandbox.write("bot.train/curve.csv", format!("steps,seconds,metric,mean,low,high,heuristic,entropy,best\n{curve}"));
    let words = format!("--title '{HOSTILE}' --notes '{HOSTILE}' --charts charts");
    let page = |run| (run, sandbox.read(sandbox.exits(0, &format!("report {run} {words}")).0.trim()));
    runs.iter().map(|(name, _)| *name).chain(["bot.safetensors"]).map(page).collect()
}

#[test]
fn every_kind_of_run_gets_a_page_on_which_names_stay_text() {
    let sandbox = Sandbox::new();
    for (run, page) in pages(&sandbox) {
        assert!(
            page.contains("<svg") && !page.contains("<img") && !page.contains("<script") && !page.contains("NaN"),
            "{run}"
        );
        let expected = match run {
            "tricks" => "cheater:worlds=1 (cheats)",
            "one" => "There are no intervals to go by",
            "compare" => "&lt;script&gt;&amp; is stronger",
            "bot.safetensors" => "reached 190.0 [180.0, 200.0] after 1,800 steps",
            "master" => "Rules: as printed, but for talk=true",
            _ => "95% intervals",
        };
        assert!(page.contains(expected) && page.contains("<h1>&lt;/text&gt;"), "{run}");
        assert!(page.contains("The rules in force") && !page.contains("cannot be put in words"), "{run}");
    }
    for chart in std::fs::read_dir(sandbox.path("charts")).unwrap() {
        let chart = std::fs::read_to_string(chart.unwrap().path()).unwrap();
        assert!(chart.starts_with("<svg") && !chart.contains("<img") && !chart.contains("<script"));
    }
}

#[test]
fn a_page_opens_with_sizes_pools_like_cards_and_states_the_rules() {
    let sandbox = Sandbox::new();
    let page = |line: &str, run: &str| {
        sandbox.exits(0, &format!("{line} --seed 1 --no-csv --out {run}"));
        sandbox.read(sandbox.exits(0, &format!("report {run}")).0.trim())
    };
    let tricks = page("tournament tricks heuristic random --set points.kings=60 --games 40k", "tricks");
    for expected in ["The seats are as good as fair", "All Penalties decides most", "<li>No Kings: ", "kings 60 each"] {
        assert!(tricks.contains(expected), "{expected}");
    }
    let costs_in = |hand: &str| tricks.split("<section>").find(|own| own.contains(&format!("costs: {hand}<"))).unwrap();
    assert!(costs_in("No Kings").contains("any suit, tens") && !costs_in("No Kings").contains("diamonds"));
    assert!(
        costs_in("No Hearts").contains("the ace of hearts") && costs_in("No Hearts").contains("aces outside hearts")
    );
    assert!(sandbox.read("tricks/figures.csv").contains("no_kings TD"));

    assert!(page("tournament master --players 2 --games 20k", "two").contains("unequal: seat 0 wins 56"));
    assert!(
        page("sweep master heuristic --knowledge casual --players 2 --vary win_at=3,5 --games 4k", "sweep")
            .contains("<li>Games with a shared win: 3")
    );
    assert!(page("solo --games 500", "solo").split("<h2>").nth(1).unwrap().contains("naive"));
}

#[test]
fn a_sweeps_page_has_the_intervals_of_its_files_whole_labels_and_every_result() {
    let sandbox = Sandbox::new();
    let label = "an-agent-whose-name-is-far-too-long-for-one-line-of-a-chart-on-a-phone";
    let variants = r#"variant={name="printed"},{name="moons",preset="hearts"}"#;
    let line = format!("sweep tricks heuristic:label={label} random --vary '{variants}' --games 400 --seed 1");
    let shown = sandbox.exits(0, &format!("{line} --out run")).0;
    assert!(["losses", "moons", "The lowest total wins"].iter().all(|word| shown.contains(word)), "{shown}");
    let page = sandbox.read(sandbox.exits(0, "report run").0.trim());
    let section = |title: &str| page.split("<section>").find(|own| own.starts_with(&format!("<h2>{title}"))).unwrap();

    let summary: serde_json::Value = serde_json::from_str(&sandbox.read("run/summary.json")).unwrap();
    let cell = &summary["cells"][1];
    let in_percent = |ci: &serde_json::Value| {
        let [low, high] = [0, 1].map(|end| 100.0 * ci[end].as_f64().unwrap());
        format!("[{low:.1}, {high:.1}]")
    };
    let seats = ["0", "1", "2", "3"].map(|seat| in_percent(&figure(&cell["balance"], "seat_wins", seat)["ci"]));
    assert!(seats.iter().all(|ci| section("Wins by seat").contains(ci)), "{seats:?}");
    assert!(seats.iter().any(|ci| section("Each setting at a glance").contains(ci)) && !page.contains('±'));

    let losses = figure(&cell["differences"], "loss_rate", label)["value"].as_f64().unwrap();
    let [then, now] = [0, 1].map(|cell| summary["cells"][cell]["agents"][0]["loss_rate"].as_f64().unwrap());
    assert!((losses - (now - then)).abs() < 1e-9);
    assert!(
        section("Games lost").contains("Lower is better") && section("Mean score").contains("Fewer points are better")
    );
    // Only one cell has moons, and one point makes no chart.
    assert!(section("Hands that end in a moon").contains('%') && !section("Hands that end in a moon").contains("<svg"));
    assert!(!page.contains('…'));
}

#[test]
#[ignore = "needs Chromium; scripts/test runs it"]
fn pages_fit_a_desktop_and_a_phone() {
    let sandbox = Sandbox::new();
    let browser = std::env::var("CHROMIUM").unwrap_or_else(|_| "chromium".to_owned());
    for (run, page) in pages(&sandbox) {
        sandbox.write(
            "look.html",
            INSPECTOR.replace("PAGE", &serde_json::to_string(&page).unwrap().replace('<', "\\u003c")),
        );
        let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
            --disable-component-update --disable-sync --dump-dom";
        let mut command = Command::new(&browser);
        command.args(flags.split_whitespace()).arg(format!("--user-data-dir={}", sandbox.path("profile").display()));
        // It will not start as root with its sandbox on.
        #[cfg(unix)]
        command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        let shown = String::from_utf8(command.arg(sandbox.path("look.html")).output().unwrap().stdout).unwrap();
        let findings = shown.rsplit("</iframe>").next().unwrap();
        assert!(findings.contains("at 1100: sound;") && findings.contains("at 360: sound;"), "{run}: {findings}");
    }
}

#[test]
fn what_is_not_a_finished_run_is_refused() {
    let sandbox = Sandbox::new();
    assert!(sandbox.exits(2, "report nowhere").1.contains("not a run's folder"));
    sandbox.exits(0, "tournament solo --games 5 --out run");
    sandbox.write("run/summary.json", "{\"game\": 3");
    assert!(sandbox.exits(2, "report run").1.contains("damaged"));
    std::fs::remove_file(sandbox.path("run/summary.json")).unwrap();
    assert!(sandbox.exits(2, "report run").1.contains("salad resume run"));
}
