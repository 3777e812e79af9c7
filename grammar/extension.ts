// Starts `gelt lsp` for the scripts that are open, and again whenever `gelt.path` changes.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const scripts = vscode.workspace.createFileSystemWatcher("**/*.dsl");
  const log = vscode.window.createOutputChannel("gelt", { log: true });
  // Each start waits for the one before, so that two servers never run at once.
  let started = Promise.resolve();
  const restart = (): Promise<void> => (started = started.then(() => start(scripts, log)));
  context.subscriptions.push(
    scripts,
    log,
    vscode.commands.registerCommand("gelt.restart", restart),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("gelt.path")) {
        await restart();
      }
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  const old = client;
  client = undefined;
  if (old?.isRunning()) {
    await old.stop();
  }
}

async function start(scripts: vscode.FileSystemWatcher, log: vscode.LogOutputChannel): Promise<void> {
  const command = vscode.workspace.getConfiguration("gelt").get<string>("path") || "gelt";
  try {
    await deactivate();
    client = new LanguageClient(
      "gelt",
      "gelt",
      // Without the flag, a script called `lsp` in the workspace would be run instead.
      { command, args: ["lsp", "--stdio"] },
      {
        documentSelector: [
          { language: "gelt", scheme: "file" },
          { language: "gelt", scheme: "untitled" },
        ],
        synchronize: { fileEvents: scripts },
        outputChannel: log,
      },
    );
    await client.start();
  } catch {
    void vscode.window.showErrorMessage(
      `Could not start "${command} lsp". Install gelt, or put its full path in the setting gelt.path.`,
    );
  }
}
