//! Every kind of chart, read from its SVG as a reader would: by its ticks and labels alone.

use super::Desk;

/// From a text's baseline up to its middle.
const RISE: f64 = 4.2;

/// One element, which is one line of the file.
struct Element(String);

impl Element {
    fn get(&self, name: &str) -> &str {
        let value = self.0.split_once(&format!(" {name}=\"")).map_or("", |(_, rest)| rest);
        value.split('"').next().unwrap()
    }

    fn number(&self, name: &str) -> f64 {
        self.get(name).parse().unwrap()
    }

    fn text(&self) -> &str {
        self.0.split(['>', '<']).nth(2).unwrap()
    }

    /// The pairs of numbers in an attribute.
    fn points(&self, name: &str) -> Vec<(f64, f64)> {
        let numbers = self.get(name).split([' ', ',', 'M', 'L', 'z']).filter(|it| !it.is_empty());
        let numbers: Vec<f64> = numbers.map(|it| it.parse().unwrap()).collect();
        numbers.chunks(2).map(|pair| (pair[0], pair[1])).collect()
    }

    /// Left, top, right and bottom.
    fn edges(&self) -> [f64; 4] {
        let [x, y, width, height] = ["x", "y", "width", "height"].map(|it| self.number(it));
        [x, y, x + width, y + height]
    }
}

struct Picture(Vec<Element>);

impl Picture {
    fn of(code: &str, options: &str) -> Self {
        let mut desk = Desk::new();
        desk.run(&format!(r#"save({code}, "DIR/a.svg", {{{options}}})"#)).unwrap();
        Self(desk.read("a.svg").lines().map(|line| Element(line.to_owned())).collect())
    }

    fn all(&self, tag: &str) -> impl Iterator<Item = &Element> {
        self.0.iter().filter(move |it| it.0.starts_with(&format!("<{tag} ")))
    }

    /// From a position to a number, by the first and the last but one of the ticks' labels.
    fn axis(&self, anchor: &str, position: impl Fn(&Element) -> f64) -> impl Fn(f64) -> f64 {
        let value = |text: &str| match text.strip_suffix('%') {
            Some(percent) => percent.parse::<f64>().ok().map(|it| it / 100.0),
            None => text.parse().ok(),
        };
        let labels = self
            .all("text")
            .filter(|it| it.get("text-anchor") == anchor && it.get("fill") == "#595959");
        let ticks: Vec<_> =
            labels.filter_map(|it| Some((position(it), value(it.text())?))).collect();
        let ((from, low), (to, high)) = (ticks[0], ticks[ticks.len().max(3) - 2]);
        move |at| low + (at - from) / (to - from) * (high - low)
    }

    fn x(&self, at: f64) -> f64 {
        self.axis("middle", |it| it.number("x"))(at)
    }

    fn y(&self, at: f64) -> f64 {
        self.axis("end", |it| it.number("y") - RISE)(at)
    }

    fn values(&self, points: Vec<(f64, f64)>) -> Vec<(f64, f64)> {
        let (x, y) = (
            self.axis("middle", |it| it.number("x")),
            self.axis("end", |it| it.number("y") - RISE),
        );
        points.into_iter().map(|(across, down)| (x(across), y(down))).collect()
    }

    /// The last `count` lines, which leaves out the samples in the legend.
    fn lines(&self, count: usize) -> Vec<Vec<(f64, f64)>> {
        let lines: Vec<_> =
            self.all("polyline").map(|it| self.values(it.points("points"))).collect();
        lines[lines.len() - count..].to_vec()
    }

    /// The rectangles that stand for numbers, which are not the paper or the legend's swatches.
    fn bars(&self) -> Vec<&Element> {
        self.all("rect")
            .filter(|it| it.0.contains("<title>") && it.get("height") != "12.0")
            .collect()
    }

    /// The middle and the height of each upright bar.
    fn columns(&self) -> Vec<(f64, f64)> {
        self.values(
            self.bars()
                .iter()
                .map(|it| it.edges())
                .map(|[l, t, r, _]| ((l + r) / 2.0, t))
                .collect(),
        )
    }

    /// The two ends of each error bar.
    fn whiskers(&self) -> Vec<[(f64, f64); 2]> {
        let end = |part: &str| {
            Element(format!(" d=\"{}\"", part.split('m').next().unwrap())).points("d")[0]
        };
        let paths = self.all("path").filter(|it| it.get("stroke-width") == "1.3");
        paths
            .map(|it| it.get("d").split_once('L').map(|(a, b)| [end(a), end(b)]).unwrap())
            .collect()
    }

    /// The label that is level with `y`, at the left.
    fn row_label(&self, y: f64) -> &str {
        let distance = |it: &&Element| (it.number("y") - RISE - y).abs();
        let labels = self
            .all("text")
            .filter(|it| it.get("text-anchor") == "end" && it.get("fill").is_empty());
        labels.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap().text()
    }

    /// Each cell as `row column text`, with the nearest column label above it.
    fn cells(&self) -> Vec<String> {
        let is_in = |it: &Element, [l, t, r, b]: [f64; 4]| {
            (l..r).contains(&it.number("x")) && (t..b).contains(&it.number("y"))
        };
        let is_label = |it: &&Element| !self.bars().iter().any(|cell| is_in(it, cell.edges()));
        let read = |cell: &&Element| {
            let edges @ [left, top, right, bottom] = cell.edges();
            let column = self
                .all("text")
                .filter(is_label)
                .filter(|it| is_in(it, [left, 0.0, right, top]))
                .last();
            let text = self.all("text").find(|it| is_in(it, edges));
            format!(
                "{} {} {}",
                self.row_label((top + bottom) / 2.0),
                column.unwrap().text(),
                text.unwrap().text()
            )
        };
        self.bars().iter().map(read).collect()
    }
}

#[track_caller]
fn assert_near(read: f64, truth: f64, tolerance: f64) {
    assert!((read - truth).abs() <= tolerance, "read {read}, where {truth} is right");
}

/// The height of a line at `x`, between its points.
fn height_at(line: &[(f64, f64)], x: f64) -> f64 {
    let pair = line.windows(2).find(|pair| pair[0].0 <= x && x < pair[1].0).unwrap();
    pair[0].1 + (x - pair[0].0) / (pair[1].0 - pair[0].0) * (pair[1].1 - pair[0].1)
}

#[test]
fn cumulative_lines_are_right_at_every_outcome() {
    for (options, scale) in
        [("", 100.0), (r#"kind: "lines""#, 100.0), ("bins: 7", 100.0), ("", 1000.0)]
    {
        let dice = format!(
            "[exact(d1000), exact(d100), exact(200 * d4)] |> map(d -> map(keys(d), x -> x * {scale} / 100) |> freq)"
        );
        let at_most = Picture::of(&format!("{dice} |> map(at_most)"), options).lines(3);
        let at_least = Picture::of(&format!("{dice} |> map(at_least)"), options).lines(3);
        for x in [5.0, 50.0, 95.0, 130.0, 390.0, 410.0, 777.0] {
            let truths = [x / 1000.0, f64::min(x / 100.0, 1.0), (x / 200.0_f64).floor() / 4.0];
            for (at, truth) in truths.into_iter().enumerate() {
                assert_near(height_at(&at_most[at], x * scale / 100.0), truth, 0.012);
                assert_near(height_at(&at_least[at], x * scale / 100.0), 1.0 - truth, 0.012);
            }
        }
    }
}

#[test]
fn cumulative_lines_of_few_outcomes_and_of_floats() {
    let lines = Picture::of("[at_least(exact(d8)), at_least(exact(d4))]", "").lines(2);
    assert_near(height_at(&lines[0], 3.0), 0.75, 0.002);
    assert_near(height_at(&lines[1], 3.0), 0.5, 0.002);
    let lines = Picture::of("[at_most(sqrt(1..900)), at_most(sqrt(1..400))]", "").lines(2);
    assert_near(height_at(&lines[0], 15.0), 0.25, 0.004);
    assert_near(height_at(&lines[1], 15.0), 0.5625, 0.004);
}

#[test]
fn a_cumulative_bar_stands_over_the_outcome_that_it_tells_of() {
    for (x, height) in Picture::of("at_most(exact(d1000))", "").columns() {
        assert_near(height, x / 1000.0, 0.002);
    }
    for (x, height) in Picture::of("at_least(exact(d1000))", "").columns() {
        assert_near(height, (1001.0 - x) / 1000.0, 0.002);
    }
    for (x, height) in Picture::of("at_most(sqrt(1..900))", "").columns() {
        assert_near(height, f64::min(x * x / 900.0, 1.0), 0.004);
    }
}

#[test]
fn bars_and_lines_of_chances() {
    let two_dice = |sides: f64, x: f64| (sides - (x - sides - 1.0).abs()) / (sides * sides);
    let bars = Picture::of("exact(2d6)", "").columns();
    assert_eq!(bars.len(), 11);
    bars.into_iter().for_each(|(x, height)| assert_near(height, two_dice(6.0, x), 0.001));
    // A bin of 5 holds five times the chance at its middle, away from the peak and the ends.
    let is_straight = |(x, _): &(f64, f64)| (10.0..95.0).contains(x) || (107.0..190.0).contains(x);
    let binned = [
        Picture::of("exact(2d100)", "").columns(),
        Picture::of("[exact(2d100), exact(d200)]", "").lines(2).remove(0),
    ];
    for points in binned {
        assert!(points.len() > 35);
        points
            .into_iter()
            .filter(is_straight)
            .for_each(|(x, y)| assert_near(y, 5.0 * two_dice(100.0, x), 1e-4));
    }
    for (line, sides) in
        Picture::of("sweep({n: 5..8}, exact(d(n) + d(n)))", "").lines(4).into_iter().zip(5..)
    {
        line.into_iter().for_each(|(x, y)| assert_near(y, two_dice(sides.into(), x), 0.001));
    }
    let histogram = Picture::of("1..100", "bins: 20").columns();
    assert_eq!(histogram.len(), 20);
    assert_near(histogram[0].0, 3.0, 0.1);
    assert_near(histogram[0].1, 0.05, 0.001);
}

#[test]
fn lines_of_arrays_and_of_sweeps() {
    for (code, options) in [
        ("(0..9) ^ 2", ""),
        ("(0..9000) ^ 2 / 1e6", "x: \"thousandths\""),
        ("sweep({n: [9, 0, 2.5]}, n * n)", ""),
        ("{n: 0..9, square: (0..9) ^ 2}", "x: \"n\""),
        ("dict((0..90) / 10, ((0..90) / 10) ^ 2)", ""),
    ] {
        let unit = if options.contains("thousandths") { 1000.0 } else { 1.0 };
        let line = Picture::of(code, options).lines(1).remove(0);
        assert_near(line[line.len() - 1].0 / unit, 9.0, 0.01);
        line.into_iter().for_each(|(x, y)| assert_near(y, (x / unit).powi(2), 0.15));
    }
    let in_percent = Picture::of(
        "sweep({p: [0.1, 0.3]}, p / 2)",
        r#"format: {p: "percent", result: "percent"}"#,
    );
    in_percent.lines(1)[0].iter().for_each(|(x, y)| assert_near(*y, x / 2.0, 1e-3));
}

const NOISY: &str = "sweep({n: 1..4}, {wins: 10 * n, low: 9 * n, high: 12 * n})";

#[test]
fn a_band_and_error_bars_run_from_low_to_high() {
    let picture = Picture::of(NOISY, "");
    let band = picture.all("path").find(|it| !it.get("fill-opacity").is_empty()).unwrap();
    let outline = picture.values(band.points("d"));
    assert_eq!((outline.len(), picture.all("polyline").count()), (8, 1));
    outline[..4].iter().for_each(|(x, y)| assert_near(*y, 12.0 * x, 0.1));
    outline[4..].iter().for_each(|(x, y)| assert_near(*y, 9.0 * x, 0.1));

    for kind in [r#"kind: "points""#, r#"kind: "bars""#] {
        let picture = Picture::of(NOISY, kind);
        assert_eq!(picture.whiskers().len(), 4);
        for [low, high] in picture.whiskers() {
            assert_near(picture.y(low.1), 9.0 * picture.x(low.0), 0.1);
            assert_near(picture.y(high.1), 12.0 * picture.x(high.0), 0.1);
        }
    }
    let picture = Picture::of("{few: summary(1..5), many: summary(1..100)}", "");
    let [low, high] = picture.whiskers()[1];
    assert_eq!(picture.row_label(low.1), "many");
    assert_near(picture.x(low.0), 44.74, 0.1);
    assert_near(picture.x(high.0), 56.26, 0.1);
}

#[test]
fn level_bars_have_the_rows_of_the_table() {
    let read = |code| {
        let picture = Picture::of(code, "");
        let bar = |[left, top, right, bottom]: [f64; 4]| {
            let length = picture.x(left) + picture.x(right);
            format!("{} {length:.1}", picture.row_label((top + bottom) / 2.0))
        };
        Vec::from_iter(picture.bars().iter().map(|it| bar(it.edges()))).join(", ")
    };
    assert_eq!(read("{win: 5.5, loss: -3}"), "win 5.5, loss -3.0");
    assert_eq!(read(r#"freq(["a", "b", "b", "b", "b"])"#), "a 0.2, b 0.8");
    let by_row = "orc 15.0, orc 13.0, imp 3.0, imp 11.0";
    assert_eq!(read("{orc: {hp: 15, ac: 13}, imp: {hp: 3, ac: 11}}"), by_row);
    assert_eq!(read(r#"[{name: "orc", hp: 15, ac: 13}, {name: "imp", hp: 3, ac: 11}]"#), by_row);
    assert_eq!(read("{x: {a: 0.2, b: 0.8}, y: {a: 0.6, b: 0.4}}"), "x 0.2, x 0.8, y 0.6, y 0.4");
}

#[test]
fn a_heat_map_has_each_number_under_its_settings() {
    let cells = |code, options: &str| {
        Picture::of(code, &format!(r#"kind: "heat", {options}"#)).cells().join(", ")
    };
    let sweep = "sweep({a: 1..2, b: [5, 3]}, 10 * a + b)";
    assert_eq!(cells(sweep, ""), "1 5 15, 1 3 13, 2 5 25, 2 3 23");
    assert_eq!(cells(sweep, r#"x: "a""#), "5 1 15, 5 2 25, 3 1 13, 3 2 23");
    assert_eq!(
        cells("sweep({a: [1], b: 1..2}, {c: a, d: a / b})", r#"y: "d", format: "percent""#),
        "1 1 100%, 1 2 50%"
    );
    assert_eq!(
        cells("{orc: {hp: 15, ac: 13}, imp: {hp: 3}}", ""),
        "orc hp 15, orc ac 13, imp hp 3"
    );
    assert_eq!(cells("percent(sweep({a: [1], b: 1..2}, a / b))", ""), "1 1 100%, 1 2 50%");
    assert_eq!(cells("[[7, 8], [9, 6]]", ""), "0 0 7, 0 1 8, 1 0 9, 1 1 6");
    assert_eq!(cells("sweep({n: 1..2}, exact(d(n)))", ""), "1 1 1, 1 2 0, 2 1 0.5, 2 2 0.5");
}

#[test]
fn a_grid_has_each_choice_under_its_view() {
    let rows = r#"[
        {total: 12, up: 7, options: ["hit", "stand"], choice: "hit", margin: 1},
        {total: 12, up: 4, options: ["hit", "stand"], choice: "stand", margin: 1},
        {total: 11, up: 4, options: ["hit", "stand"], choice: "hit", margin: 1},
        {total: 11, up: 4, options: ["hit", "stand", "double"], choice: "double", margin: 1},
        {total: 12, up: 7, options: ["hit", "stand", "split"], choice: "stand", margin: 1}]"#;
    assert_eq!(Picture::of(rows, "").cells(), ["11 4 Dh", "12 4 S", "12 7 S/H"]);
    let pairs = "[{view: [1, 5], choice: 3, margin: 0}, {view: [2, 6], choice: 4, margin: 0}]";
    assert_eq!(Picture::of(pairs, "").cells(), ["1 5 3", "2 6 4"]);
}
