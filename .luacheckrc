std = "luajit"
files["tests"] = { globals = { "vim" } }
