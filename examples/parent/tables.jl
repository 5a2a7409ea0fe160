[["name", "grey point light"], ["height", "31 metres"], ["built", "1874"], ["material", "granite"]]
[["name", "the salt cellar"], ["type", "cafe"], ["price", "cheap"], ["near", "the harbour"]]
[["north ferry", "operator", "island lines"], ["north ferry", "capacity", "120 passengers"]]
