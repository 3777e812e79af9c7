//! What `save` writes, and what it refuses.

use super::{Desk, assert_refused};

#[test]
fn each_shape_as_csv() {
    for (code, expected) in [
        (r#"[{a: 1, b: "x, y"}, {c: true}]"#, "a,b,c\n1,\"x, y\",\n,,true\n"),
        ("[{p: 1/3, n: 2^70}]", "p,n\n0.3333333333333333,1180591620717411303424\n"),
        ("freq([1, 2, 2, 2])", "outcome,probability\n1,0.25\n2,0.75\n"),
        ("tally([1, 2, 2])", "outcome,count\n1,1\n2,2\n"),
        ("{a: 1, b: -2}", "key,value\na,1\nb,-2\n"),
        ("{a: {key: 1}, b: {key: 2}}", "key_,key\na,1\nb,2\n"),
        ("{a: tally([2]), b: tally([1])}", "outcome,a,b\n1,0,1\n2,1,0\n"),
        (r#"{a: {mean: 2}, w: freq(["x"])}"#, "key,mean,x\na,2,\nw,,1\n"),
        ("{a: [1, 2], b: [3, 4]}", "a,b\n1,3\n2,4\n"),
        ("sweep({n: 1..2}, tally([n]))", "n,1,2\n1,1,0\n2,0,1\n"),
        ("[{die: quote(2d6)}]", "die\nquote(2d6)\n"),
        ("[5, null]", "value\n5\n#N/A\n"),
        ("[[1, 2], [3, 4]]", "'0,'1\n1,2\n3,4\n"),
        (r#"[["a", "b"], [3, 4]]"#, "a,b\n3,4\n"),
        (r#"[{a: "נס"}]"#, "\u{feff}a\nנס\n"),
        ("[]", ""),
    ] {
        assert_eq!(Desk::new().save(code, "a.csv").as_deref(), Ok(expected), "{code}");
    }
}

#[test]
fn text_is_never_a_formula_or_a_number() {
    let code = r#"[{"=h": "=1+1", n: "12", card: "10"}, {"=h": "@a", n: "true", card: "K"},
        {"=h": "-2", n: "", card: "+x"}, {"=h": " a ", n: "'=b", card: "007"}]"#;
    let expected = "'=h,n,card\n'=1+1,12,10\n'@a,true,K\n'-2,','+x\n' a ',''=b,007\n";
    assert_eq!(Desk::new().save(code, "a.csv").unwrap(), expected);
    assert_eq!(Desk::new().save(r#"["12", "3"]"#, "a.csv").unwrap(), "value\n'12\n'3\n");
}

#[test]
fn fractions_stay_exact_in_csv_and_are_text_in_json() {
    let mut desk = Desk::new();
    desk.run("p set fractions(d6 = 1)[true]; x set [{p: p}, {p: -7 * p}, {p: 2}]").unwrap();
    assert_eq!(desk.save("x", "a.csv").unwrap(), "p\n1/6\n-7/6\n2\n");
    assert_eq!(desk.run(r#"load("DIR/a.csv").p"#).unwrap(), "[1/6, -7/6, 2]");
    assert_eq!(desk.save("x.p", "a.json").unwrap(), "[\"1/6\",\"-7/6\",2]\n");
}

#[test]
fn json_and_text() {
    let mut desk = Desk::new();
    let code = r#"{1: 0.1 + 0.2, ([1, "a"]): 2^64, b: "\u{1b}\"", c: [quote(d6), null]}"#;
    let expected = r#"{"1":0.30000000000000004,"[1,\"a\"]":18446744073709551616,"b":"\u001b\"","c":["quote(d6)",null]}"#;
    assert_eq!(desk.save(code, "a.json").unwrap().trim_end(), expected);
    assert_eq!(desk.save(r#""a\nb""#, "a.txt").unwrap(), "a\nb");
    assert_eq!(desk.save("1..300", "a.txt").unwrap().split(',').count(), 300);
}

#[test]
fn a_failed_save_leaves_the_old_file_whole() {
    for (code, name, words) in [
        ("5", "a.csv", "needs an array or a dictionary, but got the number 5"),
        ("[{a: 1}, {a: [2]}]", "a.csv", r#"row 2 has the array [2] under "a""#),
        ("[{}]", "a.csv", "no columns"),
        (r#"[{1: 1, "1": 2}]"#, "a.csv", "written alike"),
        (r#"{1: 1, "1": 2}"#, "a.json", r#"the keys 1 and "1" would be written alike"#),
        ("{f: x -> x}", "a.json", "a file holds data, but got the function"),
        ("quote(d6)", "a.txt", "a file holds data"),
        (r#""words""#, "a.svg", "a chart needs"),
        ("1", "a.png", "extension"),
    ] {
        let mut desk = Desk::new();
        std::fs::write(desk.folder.path().join(name), "old").unwrap();
        assert_refused(desk.save(code, name), words);
        assert_eq!(desk.read(name), "old");
        assert_eq!(desk.folder.path().read_dir().unwrap().count(), 1);
    }
}

#[test]
fn mistakes_in_the_call() {
    let mut desk = Desk::new();
    assert_refused(desk.save("1", "none/a.json"), "its folder does not exist");
    assert_refused(desk.run(r#"save(1, "DIR/a.json", "Title")"#), "only a chart has a title");
    assert_refused(desk.run(r#"save("DIR/a.json", [1])"#), "needs text for `path`");
    assert_refused(desk.run(r#"simulate(2, save(d6, "DIR/a.json"))"#), "inside a study");
}

#[test]
fn a_tsv_file_comes_back_whole() {
    let mut desk = Desk::new();
    desk.run(r#"rows set [{a: "x, y", b: 1.234}, {a: "\"q\"\t|", b: -12.125}]"#).unwrap();
    assert_eq!(
        desk.save("rows", "a.tsv").unwrap(),
        "a\tb\nx, y\t1.2340\n\"\"\"q\"\"\t|\"\t-12.1250\n"
    );
    for (rows, name) in
        [("rows", "a.tsv"), (r#"[{"a,b": "c;d"}]"#, "a.tsv"), (r#"[{"a|b": "c|1"}]"#, "a.csv")]
    {
        desk.save(rows, name).unwrap();
        assert_eq!(desk.run(&format!(r#"same({rows}, load("DIR/{name}"))"#)).unwrap(), "true");
    }
}

#[cfg(unix)]
#[test]
fn links_stay_links() {
    use std::os::unix::fs::symlink;
    let mut desk = Desk::new();
    let folder = desk.folder.path().to_owned();
    symlink("b.txt", folder.join("a.txt")).unwrap();
    symlink("new.txt", folder.join("b.txt")).unwrap();
    desk.save("1", "a.txt").unwrap();
    assert!(folder.join("a.txt").is_symlink() && folder.join("b.txt").is_symlink());
    assert_eq!(desk.read("new.txt"), "1");

    std::fs::hard_link(folder.join("new.txt"), folder.join("twin.txt")).unwrap();
    desk.save("2", "twin.txt").unwrap();
    assert_eq!(desk.read("new.txt"), "2");

    symlink("loop.txt", folder.join("loop.txt")).unwrap();
    assert_refused(desk.save("3", "loop.txt"), "circle");
    symlink("none/a.txt", folder.join("lost.txt")).unwrap();
    assert_refused(desk.save("3", "lost.txt"), "its folder does not exist");
}

#[cfg(unix)]
#[test]
fn a_file_is_replaced_only_if_it_may_be_written() {
    use std::os::unix::fs::PermissionsExt;
    let mut desk = Desk::new();
    let path = desk.folder.path().join("a.txt");
    for mode in [0o444, 0o464] {
        std::fs::remove_file(&path).ok();
        std::fs::write(&path, "old").unwrap();
        std::fs::set_permissions(&path, PermissionsExt::from_mode(mode)).unwrap();
        // The superuser may write a file that only its group could.
        let may_write = mode == 0o464 && std::fs::File::options().write(true).open(&path).is_ok();
        assert_eq!(desk.save("1", "a.txt").is_ok(), may_write);
        assert_eq!(desk.read("a.txt"), if may_write { "1" } else { "old" });
    }
}

#[test]
fn a_tilde_is_the_home_folder() {
    let home = tempfile::TempDir::new().unwrap();
    std::fs::write(home.path().join("rules.dsl"), "sides set 6").unwrap();
    let code = r#"use "~/rules.dsl"; save([sides], "~/a.json"); print(load("~/a.json"))"#;
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_gelt"));
    command.args(["-q", "-e", code]).env("HOME", home.path()).env("USERPROFILE", home.path());
    assert_eq!(command.output().unwrap().stdout, b"[6]\n");
    assert!(home.path().join("a.json").is_file());
}

#[test]
fn a_strategy_comes_back_from_a_spreadsheet() {
    let mut desk = Desk::new();
    let rows = r#"[{view: [1, "a|b"], options: [[1], [2, 3]], choice: [2, 3], margin: 0.5}]"#;
    for name in ["a.csv", "a.tsv"] {
        desk.save(rows, name).unwrap();
        let code = format!(r#"follow(load("DIR/{name}")); decide([[1], [2, 3]], [1, "a|b"])"#);
        assert_eq!(desk.run(&code).unwrap(), "[2, 3]");
    }
}
