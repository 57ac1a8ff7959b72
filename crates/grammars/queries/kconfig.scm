[(config name: (_) @name) (menuconfig name: (_) @name)] @constant
