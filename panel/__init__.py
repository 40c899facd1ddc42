"""The site: settings, servers, accounts, the editor and the commands."""

VERSION = "1.1.0"
