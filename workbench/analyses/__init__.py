"""One analysis for each tab: a request goes in and a result comes out."""
