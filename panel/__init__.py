"""The site: settings, servers, accounts, the editor and the commands."""
