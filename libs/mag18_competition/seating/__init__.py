"""Who sits with whom, and in which seat. Players are plain numbers here, and a table is a list of them."""
