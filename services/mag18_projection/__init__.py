"""The projection service: views, lists, history and watches."""
