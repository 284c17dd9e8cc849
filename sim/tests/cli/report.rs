//! `salad report`, and its pages in a browser.

use std::process::Command;

use crate::Sandbox;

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
      if (!all("circle", chart).length) faults.push("a chart is empty");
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
    ];
    for (name, line) in &runs {
        sandbox.exits(0, &format!("{line} --seed 1 --out {name}"));
    }
    sandbox.write("bot.train/run.toml", "format = 1\ncommand = 'train'\ngame = 'tricks'");
    let curve = "0,1,points,700,690,710,60,,true\n900,2,points,230,220,240,218,1.2,true\n1800,3,points,190,180,200,231,0.8,true\n27";
    sandbox.write("bot.train/curve.csv", format!("steps,seconds,metric,mean,low,high,heuristic,entropy,best\n{curve}"));
    let page = |run| (run, sandbox.read(sandbox.exits(0, &format!("report {run}")).0.trim()));
    runs.iter().map(|(name, _)| *name).chain(["bot.safetensors"]).map(page).collect()
}

#[test]
fn every_kind_of_run_gets_a_page_on_which_names_stay_text() {
    for (run, page) in pages(&Sandbox::new()) {
        assert!(
            page.contains("<svg") && !page.contains("<img") && !page.contains("<script") && !page.contains("NaN"),
            "{run}"
        );
        let expected = match run {
            "tricks" => "cheater:worlds=1 (cheats)",
            "one" => "There are no intervals to go by",
            "compare" => "&lt;script&gt;&amp; is stronger",
            "bot.safetensors" => "reached 190.0 [180.0, 200.0] after 1,800 steps",
            "master" => "House rules change talk",
            _ => "95% intervals",
        };
        assert!(page.contains(expected), "{run}");
    }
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
