"""The routes service: it finds best runs and values proposed ones."""
