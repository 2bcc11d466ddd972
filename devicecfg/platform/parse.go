package platform

// Parse says how the output of show commands becomes JSON.
type Parse struct {
	// TextFSMName is the platform's name in ntc-templates' index, where that is another.
	TextFSMName string `yaml:"textfsm_name"`
	// JSONSuffix makes a show command answer in JSON.
	JSONSuffix string `yaml:"json_suffix"`
}
